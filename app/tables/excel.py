"""Reading Excel workbooks, a row at a time. The sheet goes through a CSV file, so the same rules apply."""

import csv
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import datetime, time
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl

from app.tables.delimited import TextTable
from app.tables.dialect import Dialect
from app.tables.header import SAMPLE_ROWS, filled, find_header, is_named
from app.tables.limits import Limits, TooLargeError
from app.tables.table import Reading, Table
from jobnorm.errors import JobnormError

Cell = tuple[Any, str]  # A value and its number format.
_SMALL_PART = 1_000_000


class SheetError(JobnormError):
    """The sheet to read is not clear. `sheets` lists the names to choose from."""

    def __init__(self, problem: str, sheets: list[str]) -> None:
        super().__init__(f"{problem} Choose one of {', '.join(map(repr, sheets))} with --sheet.")
        self.sheets = sheets


def read_excel(path: Path, scratch: Path, reading: Reading) -> Table:
    _check_packing(path, reading.limits)
    copy = scratch / "sheet.csv"
    with _open(path) as book, copy.open("w", encoding="utf-8", newline="") as text:
        name, size = _choose_sheet(book, reading), 0
        writer = csv.writer(text)
        for number, row in enumerate(_rows(book[name]), 1):
            size += writer.writerow(map(_shown, row))
            reading.limits.check_bytes(size)
            reading.limits.check_shape(number - SAMPLE_ROWS, len(row))
        notes = [f"Read only the sheet {name!r}."] if len(book.worksheets) > 1 else []
    source = TextTable(copy, "utf-8", Dialect(), reading)
    table = source.measure()

    def originals() -> Iterator[Sequence[Cell]]:
        with _open(path) as book:
            for row in islice(_rows(book[name]), source.start, None):
                if source.width == 1 or filled(list(map(_shown, row))):
                    yield row[: source.width]

    return replace(table, notes=notes + table.notes, format="xlsx", originals=originals)


def _check_packing(path: Path, limits: Limits) -> None:
    """XML that is one element over and over packs far better than a real sheet, and is costly to parse."""
    with _damage_reported(), zipfile.ZipFile(path) as archive:
        members = archive.infolist()
    limits.check_bytes(sum(member.file_size for member in members))
    for member in members:
        if member.file_size > max(member.compress_size * limits.packing, _SMALL_PART):
            raise TooLargeError(f"The workbook unpacks to more than {limits.packing} times its size.")


def _choose_sheet(book: Any, reading: Reading) -> str:
    """The sheet asked for, or the only one with the column that is looked for, or the only one in use."""
    names = [sheet.title for sheet in book.worksheets]
    if reading.sheet is not None:
        if reading.sheet not in names:
            raise SheetError(f"No sheet is named {reading.sheet!r}.", names)
        return reading.sheet
    used, named, cells = [], [], 0
    for sheet in book.worksheets:
        rows = [list(map(_shown, row)) for row in islice(_rows(sheet), SAMPLE_ROWS)]
        cells += sum(map(len, rows))
        reading.limits.check_shape(1, cells)
        if sheet.sheet_state == "visible" and any(map(filled, rows)):
            used.append(sheet.title)
            if is_named(rows[find_header(rows, reading.names)], reading.names):
                named.append(sheet.title)
    likely = named or used or names[:1]
    if len(likely) > 1:
        raise SheetError("The workbook has several sheets.", likely)
    return str(likely[0])


def _rows(sheet: Any) -> Iterator[list[Cell]]:
    sheet.reset_dimensions()  # Some programs save the wrong size.
    for row in sheet.iter_rows():
        yield [(cell.value, cell.number_format) for cell in row]


def _shown(cell: Cell) -> str:
    """The cell's value, with the zeros that its format adds (007, 1.50) but never rounded."""
    value, pattern = cell
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    if isinstance(value, int | float) and (zeros := re.fullmatch(r"(0+)(?:\.(0+))?", pattern)):
        padded = f"{value:0{len(pattern) + (value < 0)}.{len(zeros[2] or '')}f}"
        return padded if float(padded) == value else str(value)
    return re.sub(r"_x(00[01][0-9A-F])_", lambda match: chr(int(match[1], 16)), str(value))


@contextmanager
def _open(path: Path) -> Iterator[Any]:
    with _damage_reported(), path.open("rb") as file:
        warnings.filterwarnings("ignore", module="openpyxl")  # About styles and drawings that it skips.
        with closing(openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)) as book:
            yield book


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except JobnormError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise.
        if isinstance(error, OSError) and error.errno:
            raise
        raise JobnormError("The file is not an .xlsx workbook, or is damaged. Save it as .xlsx.") from error
