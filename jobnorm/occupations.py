"""The occupations that a model codes to."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from jobnorm.folder import Folder, write_json
from jobnorm.results import Level

FILE = "occupations.json"


@dataclass(frozen=True, slots=True)
class Occupation:
    code: str
    name: str
    soc_code: str | None = None  # Null outside O*NET-SOC.
    hierarchy: tuple[Level, ...] = ()  # Widest group first.

    @property
    def group(self) -> str:
        """The code that confidence and alternatives are about."""
        return self.soc_code or self.code


def read_occupations(folder: Folder) -> list[Occupation]:
    """The model's occupations, in the order of its centroids."""
    return [
        Occupation(**row | {"hierarchy": tuple(Level(**level) for level in row["hierarchy"])})
        for row in folder.json(FILE)
    ]


def write_occupations(draft: Path, occupations: Sequence[Occupation]) -> None:
    write_json(draft / FILE, [asdict(occupation) for occupation in occupations])
