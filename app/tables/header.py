"""Finding the header among the first rows of a sheet or text file."""

import re
from collections.abc import Sequence
from statistics import median_low

# The likeliest first: beside "job title", "title" holds Mr and Ms.
TITLE_NAMES = (
    "job title",
    "job titles",
    "position title",
    "current job title",
    "current title",
    "business title",
    "working title",
    "raw title",
    "job name",
    "title",
    "titles",
    "occupation title",
    "position",
    "occupation",
    "designation",
    "job role",
    "job",
    "role",
    "profession",
)
SAMPLE_ROWS = 100
_ABOVE_A_LIST = 5

Row = Sequence[str]


def plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()


def is_named(row: Row, names: Sequence[str]) -> bool:
    return not set(map(plain, filter(None, row))).isdisjoint(filter(None, map(plain, names)))


def filled(row: Row) -> int:
    return sum(1 for cell in row if cell.strip())


def find_header(rows: Sequence[Row], names: Sequence[str]) -> int:
    """The header's position: the fullest row that has one of the names, else the first well-filled row.

    Title rows are narrower than the table, so the search ends at the first row that is as full as any.
    """
    counts = list(map(filled, rows))
    if not any(counts):
        return 0
    fullest, least = max(counts), min(2, median_low(filter(None, counts)))
    last = counts.index(fullest) + (_ABOVE_A_LIST if fullest == 1 else 0)
    named = [at for at, row in enumerate(rows[: last + 1]) if counts[at] >= least and is_named(row, names)]
    if named:
        return max(named, key=counts.__getitem__)
    typical = median_low(filter(None, counts))
    return next(at for at, count in enumerate(counts) if count >= max(least, typical / 2))
