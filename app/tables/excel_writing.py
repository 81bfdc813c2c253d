"""Writing .xlsx a row at a time. Text is always written as text, so it never becomes a formula or a date."""

import math
from collections.abc import Iterator, Sequence
from datetime import date, time, timedelta
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

import polars as pl
import xlsxwriter

from app.tables.cells import as_text
from app.tables.dialect import MAX_COLUMNS
from app.tables.table import Table
from jobnorm.errors import JobnormError

MAX_ROWS = 1_048_575  # Below the header.
_MAX_TEXT = 32_767
_MAX_EXACT = 10**15
_DATE_PATTERNS = {pl.Date: "yyyy-mm-dd", pl.Datetime: "yyyy-mm-dd hh:mm:ss"}
_ADVICE = "Write .csv or .parquet instead."


def write_excel(
    table: Table, added: list[str], frames: Iterator[pl.DataFrame], file: BinaryIO, scratch: Path
) -> None:
    header = table.header + added
    if table.rows > MAX_ROWS or len(header) > MAX_COLUMNS:
        raise JobnormError(
            f"An Excel sheet holds {MAX_ROWS:,} rows of {MAX_COLUMNS:,} columns, "
            f"and this table has {table.rows:,} of {len(header):,}. {_ADVICE}"
        )
    sheet = _Sheet(file, scratch)
    try:
        sheet.write_header(header, table.rows)
        for number, row in enumerate(_rows(table, frames), 1):
            sheet.write_row(number, row)
        sheet.book.close()
    finally:
        sheet.sheet.row_data_fh.close()  # XlsxWriter has no way to abandon a workbook.


def _rows(table: Table, frames: Iterator[pl.DataFrame]) -> Iterator[list[tuple[Any, str]]]:
    """Each cell's value and number format. A workbook's own numbers and dates come back as they were."""
    originals = table.originals() if table.originals and table.format == "xlsx" else None
    for frame in frames:
        columns = [column if _is_native(column) else as_text(column) for column in frame]
        patterns = [_DATE_PATTERNS.get(type(column.dtype), "General") for column in columns]
        for values in pl.DataFrame(columns).iter_rows():
            row = list(zip(values, patterns, strict=True))
            for number, cell in enumerate(next(originals) if originals else []):
                if not isinstance(cell[0], str):
                    row[number] = cell
            yield row


def _is_native(column: pl.Series) -> bool:
    """Excel knows no time zones, and no dates before 1900."""
    if column.dtype in (pl.Date, pl.Datetime):
        return not getattr(column.dtype, "time_zone", None) and column.dt.year().is_between(1901, 9999).all()
    return column.dtype.is_integer() or column.dtype in (pl.Float64, pl.Boolean)


class _Sheet:
    def __init__(self, file: BinaryIO, scratch: Path) -> None:
        self.book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        self.sheet = self.book.add_worksheet()
        self.style = cache(lambda pattern, bold: self.book.add_format({"num_format": pattern, "bold": bold}))

    def write_header(self, header: list[str], rows: int) -> None:
        self.sheet.set_column(0, len(header) - 1, 22)
        self.sheet.freeze_panes(1, 0)
        self.sheet.autofilter(0, 0, rows, len(header) - 1)
        self.sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        self.write_row(0, [(name, "@") for name in header])

    def write_row(self, row: int, cells: Sequence[tuple[Any, str]]) -> None:
        for column, (value, pattern) in enumerate(cells):
            if value is None or value == "":
                continue
            if isinstance(value, bool):
                self.sheet.write_boolean(row, column, value)
            elif isinstance(value, date | time | timedelta):
                self.sheet.write_datetime(row, column, value, self.style(pattern, False))
            elif isinstance(value, int | float) and abs(value) < (
                _MAX_EXACT if type(value) is int else math.inf
            ):
                self.sheet.write_number(row, column, value, self.style(pattern, False))
            else:
                self._write_text(row, column, str(value))

    def _write_text(self, row: int, column: int, text: str) -> None:
        if len(text) > _MAX_TEXT:
            raise JobnormError(
                f"Row {row} has a cell longer than Excel's {_MAX_TEXT:,} characters. {_ADVICE}"
            )
        style = self.style("@", row == 0)
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own XML.
            self.sheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
        else:
            self.sheet.write_string(row, column, text, style)
