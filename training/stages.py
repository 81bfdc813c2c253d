"""Stages that go from files to files, and are skipped when their inputs and settings are unchanged."""

import hashlib
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from rich.console import Console
from rich.progress import track

T = TypeVar("T")

console = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)


class Stages:
    def __init__(self, work: Path) -> None:
        self._work = work

    def run(self, name: str, build: Callable[..., None], *arguments: object, reading: object = ()) -> Path:
        """Call `build(folder, *arguments)` unless that was done before, and return the folder.

        `reading` is whatever else the result depends on. An unfinished folder keeps its checkpoints under
        another name, for the next run to go on from.
        """
        done = self._work / f"{name}-{self._fingerprint([arguments, reading])[:10]}"
        if done.exists():
            console.print(f"{name}: up to date")
            return done
        partial = done.with_suffix(".partial")
        partial.mkdir(parents=True, exist_ok=True)
        started = time.monotonic()
        build(partial, *arguments)
        partial.rename(done)
        console.print(f"{name}: done in {time.monotonic() - started:.0f} s")
        return done

    def _fingerprint(self, value: object) -> str:
        """An earlier stage counts by its name, any other path by its content, and the rest by its repr."""
        digest = hashlib.sha256()
        if isinstance(value, Path) and value.parent == self._work:
            digest.update(value.name.encode())
        elif isinstance(value, Path) and value.is_dir():
            digest.update(self._fingerprint(sorted(value.iterdir())).encode())
        elif isinstance(value, Path):
            with value.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256")
        elif isinstance(value, list | tuple):
            digest.update("".join(map(self._fingerprint, value)).encode())
        else:
            digest.update(repr(value).encode())
        return digest.hexdigest()


def progress(steps: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    return track(steps, label, total, console=console, transient=True, disable=not console.is_terminal)
