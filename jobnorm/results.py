"""What the library answers."""

from dataclasses import dataclass
from typing import Literal

Status = Literal["matched", "uncertain", "no_match"]
Reason = Literal["empty", "not_an_occupation", "unsupported_language", "unrecognized", "too_long"]
Seniority = Literal["intern", "junior", "senior", "lead", "director", "executive"]
Include = Literal["canonical_title", "hierarchy", "crosswalks"]


@dataclass(slots=True)
class Alternative:
    code: str
    occupation: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Level:
    level: str
    code: str
    name: str


@dataclass(frozen=True, slots=True)
class Link:
    """An occupation in another classification."""

    code: str
    name: str


@dataclass(slots=True)
class Result:
    title: str
    status: Status
    reason: Reason | None
    code: str | None
    soc_code: str | None
    occupation: str | None
    confidence: float | None
    alternatives: list[Alternative]
    seniority: Seniority | None
    model: str
    canonical_title: str | None = None
    hierarchy: list[Level] | None = None
    crosswalks: dict[str, list[Link]] | None = None


@dataclass(slots=True)
class Neighbor:
    title: str
    similarity: float
    code: str
    occupation: str
    count: int | None = None  # How often it occurs, in an index of a user's own titles.


@dataclass(slots=True)
class Columns:
    """The plain fields of many results, a list each, for tables."""

    code: list[str | None]
    occupation: list[str | None]
    confidence: list[float | None]
    status: list[Status]
    reason: list[Reason | None]
    seniority: list[Seniority | None]
