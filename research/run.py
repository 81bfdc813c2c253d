"""One seed's run of an experiment, and the table that it gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from benchmarks.sets import markdown
from jobnorm.errors import JobnormError
from research.budget import Budget
from training.stages import Stages


@dataclass(frozen=True)
class Run:
    data: Path
    stages: Stages
    budget: Budget
    seed: int

    def file(self, name: str) -> Path:
        if not (path := self.data / name).exists():
            raise JobnormError(f"{path} does not exist: docs/research.md lists what --data must hold.")
        return path


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Mapping[str, Sequence[float | str]]


def over_seeds(tables: Sequence[Table]) -> str:
    """One table as Markdown: each figure is the mean of the seeds, and each text is the first seed's."""
    first = tables[0]
    rows = [[name, *map(_merged, *(table.rows[name] for table in tables))] for name in first.rows]
    return markdown([first.title, *first.columns], rows)


def _merged(*cells: float | str) -> float | str:
    return cells[0] if isinstance(cells[0], str) else fmean(map(float, cells))
