"""What the official files add to each occupation: its description, titles and crosswalks."""

from functools import cached_property
from typing import Any

from jobnorm.errors import JobnormError
from jobnorm.folder import Folder
from jobnorm.results import Link

FILE, CROSSWALKS = "details.json", "crosswalks.json"  # Both optional, and keyed by code.


class Details:
    """Nothing is read before its first use."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def of(self, code: str) -> dict[str, Any]:
        found = self._texts.get(code, {})
        details = {name: list(value) if isinstance(value, list) else value for name, value in found.items()}
        return details | {"crosswalks": self.crosswalks(code)} if code in self._links else details

    def crosswalks(self, code: str) -> dict[str, list[Link]]:
        return {scheme: list(links) for scheme, links in self._links.get(code, {}).items()}

    def require_crosswalks(self) -> None:
        if CROSSWALKS not in self._folder:
            raise JobnormError(
                "This model has no crosswalks. Add them to an O*NET model with `jobnorm taxonomy download` "
                "or `jobnorm taxonomy import`, and load the model that it writes."
            )

    @cached_property
    def _texts(self) -> dict[str, dict[str, Any]]:
        texts: dict[str, dict[str, Any]] = self._folder.json(FILE) if FILE in self._folder else {}
        return texts

    @cached_property
    def _links(self) -> dict[str, dict[str, list[Link]]]:
        stored = self._folder.json(CROSSWALKS) if CROSSWALKS in self._folder else {}
        return {
            code: {scheme: [Link(*pair) for pair in pairs] for scheme, pairs in schemes.items()}
            for code, schemes in stored.items()
        }
