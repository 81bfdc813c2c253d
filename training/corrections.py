"""A user's labelled rows, checked against a model's taxonomy."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from jobnorm import JobnormError, Normalizer
from jobnorm.coder import PINS
from jobnorm.limits import MAX_TITLE
from jobnorm.text import clean_many, in_another_script, words_only

_SHOWN = 5


class Correction(NamedTuple):
    title: str  # Clean.
    occupation: int
    groups: frozenset[str]  # All that its rows accept.


def read_pins(model: Normalizer) -> dict[str, str]:
    pins: dict[str, str] = model.folder.json(PINS) if PINS in model.folder else {}
    return pins


def readable(titles: Sequence[str]) -> list[str]:
    """Clean titles, with an empty one in place of any that a model would not read."""
    return clean_many(
        ["" if len(title) > MAX_TITLE or in_another_script(title) else title for title in titles]
    )


def occupations_of(model: Normalizer, titles: Sequence[str], cells: Sequence[str]) -> list[list[int]]:
    """The occupations that each cell names: none, one, or several between commas. SOC codes will do."""
    occupations = list(enumerate(model.coder.occupations))
    numbers = {each.group: number for number, each in reversed(occupations)}
    numbers |= {each.code: number for number, each in occupations}
    rows = [
        [code.strip() for code in ([cell] if cell.strip() in numbers else cell.split(",")) if code.strip()]
        for cell in cells
    ]
    unknown = {
        code: title for title, row in zip(titles, rows, strict=True) for code in row if code not in numbers
    }
    if unknown:
        shown = _some([f"{code[:60]!r} (for {title[:60]!r})" for code, title in unknown.items()])
        raise JobnormError(
            f"Not among the codes of {model.manifest['taxonomy']['name']}, which look like "
            f"{occupations[0][1].code}: {shown}. If a spreadsheet turned codes into dates or numbers, "
            "format that column as text and enter them again."
        )
    return [[numbers[code] for code in row] for row in rows]


def gather_corrections(
    model: Normalizer, titles: Sequence[str], cells: Sequence[str], majority: bool = False
) -> tuple[list[Correction], int]:
    """One correction for each distinct title, and the number of rows that lack a code or a readable title.

    Rows that give one title different codes are an error, unless the `majority`, then the last, is to win.
    """
    occupations, skipped = model.coder.occupations, 0
    alike: dict[str, list[tuple[str, str, list[int]]]] = {}
    for title, cleaned, row in zip(
        titles, readable(titles), occupations_of(model, titles, cells), strict=True
    ):
        if cleaned and row:
            alike.setdefault(words_only(cleaned), []).append((title, cleaned, row))
        else:
            skipped += bool(title.strip() or row)
    corrections, conflicts = [], []
    for rows in alike.values():
        votes = Counter(row[0] for _, _, row in reversed(rows))
        groups = frozenset(occupations[number].group for _, _, row in rows for number in row)
        corrections.append(Correction(rows[0][1], votes.most_common(1)[0][0], groups))
        if len(votes) > 1:
            typed = {occupations[row[0]].code: title for title, _, row in rows}
            conflicts.append(" but ".join(f"{title!r} is {code}" for code, title in list(typed.items())[:2]))
    if conflicts and not majority:
        raise JobnormError(
            f"Rows give the same title different codes: {_some(conflicts)}. "
            "Correct them, or pass --majority to let each title's most frequent code win."
        )
    if not corrections:
        raise JobnormError("No row has both a readable title and a code.")
    return corrections, skipped


def _some(items: Sequence[str]) -> str:
    more = f"; and {len(items) - _SHOWN:,} more" if len(items) > _SHOWN else ""
    return "; ".join(items[:_SHOWN]) + more
