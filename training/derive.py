"""Make a new model from a finished one, which stays as it is."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jobnorm import Normalizer
from jobnorm.folder import Folder, new_model, seal


@dataclass(frozen=True)
class Draft:
    path: Path
    manifest: dict[str, Any]

    def load(self, device: str = "cpu") -> Normalizer:
        """The model that the files now make."""
        seal(self.path, self.manifest)
        return Normalizer(Folder(self.path), device)

    def remove(self, *names: str) -> None:
        for name in names:
            (self.path / name).unlink(missing_ok=True)

    def credit(self, source: Mapping[str, str]) -> None:
        if source not in self.manifest["sources"]:
            self.manifest["sources"] = [*self.manifest["sources"], source]


@contextmanager
def derived_model(base: Normalizer, out: Path, command: str) -> Iterator[Draft]:
    """Yield a copy of `base` to change, which becomes `out` on success. Its manifest records the step."""
    step = {"command": command, "from": base.model}
    manifest = base.manifest | {"history": [*base.manifest.get("history", []), step]}
    with new_model(out, manifest) as path:
        base.folder.copy_into(path)
        yield Draft(path, manifest)
