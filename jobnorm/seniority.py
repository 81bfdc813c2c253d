"""The level that a title's words state."""

from jobnorm.results import Seniority


def seniority_of(cleaned: str) -> Seniority | None:
    return None
