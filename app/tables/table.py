"""An open table, whatever format it came from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import polars as pl

from app.tables.header import TITLE_NAMES, plain
from app.tables.limits import UNLIMITED, Limits
from jobnorm.columns import free_names
from jobnorm.errors import JobnormError

_LISTED = 40


class ColumnError(JobnormError):
    """A column was not found. `columns` lists the names to choose from."""

    def __init__(self, problem: str, columns: list[str], advice: str = "") -> None:
        listed = ", ".join(repr(name[:60]) for name in columns[:_LISTED])
        more = f" and {len(columns) - _LISTED} more" if len(columns) > _LISTED else ""
        super().__init__(f"{problem} The columns are {listed}{more}. {advice}".strip())
        self.columns = columns


@dataclass(frozen=True)
class Reading:
    """How to read a file. `names` are the column names that mark its header row."""

    names: Sequence[str] = TITLE_NAMES
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    has_header: bool = True
    limits: Limits = UNLIMITED


@dataclass
class Table:
    header: list[str]  # As typed: a name may be blank or repeated.
    rows: int
    parts: Callable[[], Iterator[pl.DataFrame]]
    notes: list[str] = field(default_factory=list)  # What the user should know about how it was read.
    format: str = "csv"
    originals: Callable[[], Iterator[Any]] | None = None  # Each row, for writing it in the same format.

    @cached_property
    def columns(self) -> list[str]:
        """A distinct name for each column: its own where that is possible."""
        firsts = {name: number for number, name in reversed(list(enumerate(self.header))) if name.strip()}
        others = [number for number, name in enumerate(self.header) if firsts.get(name) != number]
        stems = (self.header[number].strip() or f"column_{number + 1}" for number in others)
        renamed = dict(zip(others, free_names(stems, firsts), strict=True))
        return [renamed.get(number, name) for number, name in enumerate(self.header)]

    def frames(self) -> Iterator[pl.DataFrame]:
        """The rows in order, in one or more frames that have the names in `columns`."""
        for part in self.parts():
            part.columns = self.columns
            yield part

    def find(self, usual: Sequence[str], chosen: str | None = None, option: str | None = None) -> str:
        """The column that the user chose by name or number, or else the first of the `usual` names.

        Case, spaces and punctuation do not count. `option` is the flag that the error recommends.
        """
        advice = f"Choose one with {option}." if option else ""
        if chosen in self.columns:
            return chosen
        for name in usual if chosen is None else [chosen]:
            pairs = zip(self.columns, self.header, strict=True)
            found = [column for column, typed in pairs if plain(typed) == plain(name) != ""]
            if len(found) > 1:
                raise ColumnError(f"{len(found)} columns are named {name!r}.", self.columns, advice)
            if found:
                return found[0]
        numbered = {str(number): column for number, column in enumerate(self.columns, 1)}
        if chosen in numbered:
            return numbered[chosen]
        raise ColumnError(
            f"No column is named {usual[0] if chosen is None else chosen!r}.", self.columns, advice
        )
