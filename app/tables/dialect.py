"""Working out how a text file separates its cells, and where its header is."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, TextIO

from app.tables.header import SAMPLE_ROWS, filled, find_header, is_named
from app.tables.table import Reading
from jobnorm.errors import JobnormError

if TYPE_CHECKING:
    from _csv import Reader

NO_SEPARATOR = "\x1f"  # For a list of one column, whose commas are text.
MAX_LINE = 1 << 24  # Characters.
MAX_COLUMNS = 16_384  # Excel's own limit.
_SEPARATORS = [NO_SEPARATOR, ",", "\t", ";", "|"]
_SAMPLE_SIZE = 1 << 19

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))


@dataclass(frozen=True)
class Dialect:
    separator: str = ","
    quoted: bool = True
    padded: bool = False  # A space follows each separator.
    declared: bool = False  # The first line is Excel's `sep=;`.

    def reader(self, lines: Iterable[str], strict: bool = True) -> "Reader":
        return csv.reader(
            lines,
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=self.padded,
            strict=strict,
        )


def lines_of(text: TextIO) -> Iterator[str]:
    for line in iter(partial(text.readline, MAX_LINE), ""):
        if len(line) == MAX_LINE:
            raise JobnormError(f"A line is longer than the limit of {MAX_LINE:,} characters.")
        yield line


def sniff(text: TextIO, reading: Reading) -> Dialect:
    sample = re.findall(r"[^\r\n]+[\r\n]*", text.read(_SAMPLE_SIZE))
    if sample and "\0" in sample[0]:
        raise JobnormError("The file is not a table of text. If it is UTF-16, pass --encoding utf-16-le.")
    declared = re.fullmatch(r'"?sep=([,;|\t])"?[,;|\t]*\s*', sample[0], re.I) if sample else None
    sample = sample[bool(declared) :]
    given = _checked(reading.separator) if reading.separator else declared and declared[1]
    dialects = [Dialect(each, declared=bool(declared)) for each in ([given] if given else _SEPARATORS)]
    if not reading.has_header and not given:  # Nothing says otherwise, so the commas of a list are text.
        dialects = [dialects[0], *(each for each in dialects if _is_regular(each, sample))]
    dialect = max(dialects, key=lambda each: _fit(each, sample, reading))
    header, _ = _split(dialect, sample, reading)
    return replace(dialect, padded=len(header) > 1 and all(cell.startswith(" ") for cell in header[1:]))


def _checked(separator: str) -> str:
    separator = {"tab": "\t", r"\t": "\t", "none": NO_SEPARATOR}.get(separator, separator)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
        raise JobnormError(f"--separator takes one character, tab or none, not {separator!r}.")
    return separator


def _split(dialect: Dialect, sample: list[str], reading: Reading) -> tuple[list[str], list[list[str]]]:
    rows = [row for row in islice(dialect.reader(sample, strict=False), SAMPLE_ROWS) if filled(row)] or [[]]
    at = find_header(rows, reading.names) if reading.has_header else 0
    return rows[at], rows[at + 1 :]


def _is_regular(dialect: Dialect, sample: list[str]) -> bool:
    first, others = _split(dialect, sample, Reading(has_header=False))
    return bool(others) and all(len(row) == len(first) for row in others)


def _fit(dialect: Dialect, sample: list[str], reading: Reading) -> tuple[bool, bool, float, int]:
    """Best is a header that has a known name, then several columns, then rows as long as the header."""
    header, rows = _split(dialect, sample, reading)
    agreement = sum(len(row) == len(header) for row in rows) / len(rows) if rows else 1
    several = len(header) > 1 and (agreement >= 0.5 or (filled(header) > 2 and reading.has_header))
    return reading.has_header and is_named(header, reading.names), several, agreement, len(header)
