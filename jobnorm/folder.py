"""The model folder: plain files, and a manifest with the format version and each file's checksum."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jobnorm.errors import JobnormError, ModelError

FORMAT = 1
MANIFEST = "manifest.json"
SHIPPED = Path(__file__).parent / "model"


class Folder:
    """A model folder whose files are all present and match their checksums."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.manifest = _read_manifest(path / MANIFEST)
        for name, checksum in self.manifest["files"].items():
            if not (path / name).is_file():
                raise ModelError(f"The model is incomplete: {path / name} is missing.")
            if _checksum(path / name) != checksum:
                raise ModelError(f"The model is damaged: {path / name} does not match its checksum.")

    def __contains__(self, name: str) -> bool:
        return name in self.manifest["files"]

    def file(self, name: str) -> Path:
        if name not in self:
            raise ModelError(f"The model is incomplete: {self.path / MANIFEST} lists no {name}.")
        return self.path / name

    def json(self, name: str) -> Any:
        return json.loads(self.file(name).read_bytes())

    def copy_into(self, draft: Path, leaving: Iterable[str] = ()) -> None:
        for name in self.manifest["files"].keys() - set(leaving):
            shutil.copyfile(self.path / name, draft / name)


@contextmanager
def new_model(target: Path, manifest: Mapping[str, Any]) -> Iterator[Path]:
    """Yield a draft folder to fill. On success it is sealed and takes the name `target` in one step."""
    require_free(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{target.name}.", dir=target.parent) as scratch:
        draft = Path(scratch) / "model"
        draft.mkdir()
        yield draft
        seal(draft, manifest)
        draft.replace(target)


def require_free(target: Path) -> None:
    """Fail, before any long work, if a new model could not be written to `target`."""
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise JobnormError(f"{target} already exists, and a model is never overwritten. Name a new folder.")


def seal(draft: Path, manifest: Mapping[str, Any]) -> None:
    """Write the manifest for the files now in `draft`, which makes it loadable."""
    files = {file.name: _checksum(file) for file in sorted(draft.iterdir()) if file.name != MANIFEST}
    content = {**manifest, "format": FORMAT, "files": files}
    sealed = {"model": None, **content} | {"model": _identity(content)}
    (draft / MANIFEST).write_text(json.dumps(sealed, indent=1) + "\n", encoding="utf-8")


def write_json(path: Path, content: object) -> None:
    path.write_text(json.dumps(content, separators=(",", ":")), encoding="utf-8")


def _read_manifest(path: Path) -> dict[str, Any]:
    try:
        manifest: dict[str, Any] = json.loads(path.read_bytes())
        if manifest["format"] > FORMAT:
            raise ModelError(
                f"{path} is of format {manifest['format']}, and this jobnorm reads up to {FORMAT}. "
                "Upgrade jobnorm."
            )
        intact = manifest["model"] == _identity(manifest)
    except OSError as error:
        raise ModelError(f"{path.parent} is not a model folder: cannot read {path}.") from error
    except (json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError):
        intact = False
    if not intact:
        raise ModelError(f"The model is damaged: {path} is not the manifest that was written with it.")
    return manifest


def _identity(manifest: Mapping[str, Any]) -> str:
    content = {key: value for key, value in manifest.items() if key != "model"}
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:12]


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
