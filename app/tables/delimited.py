"""Reading CSV and TSV. A first pass measures the table and finds its faults; a second yields it."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

import polars as pl

from app.tables.decoding import open_text
from app.tables.dialect import MAX_COLUMNS, NO_SEPARATOR, Dialect, lines_of, sniff
from app.tables.header import SAMPLE_ROWS, filled, find_header
from app.tables.table import Reading, Table
from jobnorm.errors import JobnormError

_BLOCK_SIZE = 1 << 22  # Characters.
_BLOCK_CELLS = 1 << 23  # At most, however short the rows are.
_BATCH_CELLS = 1 << 18


class QuoteError(JobnormError):
    """A quoted cell does not end where a cell should."""


def read_delimited(path: Path, encoding: str, reading: Reading) -> Table:
    with open_text(path, encoding) as text:
        dialect = sniff(text, reading)
    try:
        return TextTable(path, encoding, dialect, reading).measure()
    except QuoteError:
        if dialect.separator not in ("\t", NO_SEPARATOR):
            raise
    # Many TSV files and plain lists know no quoting: their quotation marks are text.
    return TextTable(path, encoding, replace(dialect, quoted=False), reading).measure()


@dataclass
class TextTable:
    path: Path
    encoding: str
    dialect: Dialect
    reading: Reading
    start: int = 0  # How many rows precede the data.
    width: int = 1

    def measure(self) -> Table:
        header, notes = self._read_header()
        self.width = max(len(header), 1)
        seen = rows = 0
        for frame in self._frames():
            seen, rows = seen + frame.height, rows + self._without_blanks(frame).height
            self.reading.limits.check_shape(seen, self.width)
        if seen > rows:
            notes.append(f"Blank rows left out: {seen - rows:,}.")
        if self.width > len(header) > 0:
            notes.append("Some rows have more cells than the header. Check them for an unquoted separator.")
        header += [""] * (self.width - len(header))
        return Table(header, rows, lambda: map(self._without_blanks, self._frames()), notes)

    def _read_header(self) -> tuple[list[str], list[str]]:
        with open_text(self.path, self.encoding) as text:
            rows = list(islice(self._rows(lines_of(text), 0), SAMPLE_ROWS))[self.dialect.declared :]
        if not any(map(filled, rows)):
            raise JobnormError(f"The file is empty, or its first {SAMPLE_ROWS} rows are.")
        self.start = int(self.dialect.declared)
        if not self.reading.has_header:
            return [f"column_{number + 1}" for number in range(max(map(len, rows)))], []
        at = find_header(rows, self.reading.names)
        self.start += at + 1
        above = sum(1 for row in rows[:at] if filled(row))
        return rows[at], [f"Rows above the header left out: {above}."] if above else []

    def _without_blanks(self, frame: pl.DataFrame) -> pl.DataFrame:
        """In a list of one column, a blank line is an empty title, and stays."""
        if self.width == 1 or frame["0"].str.contains(r"\S").all(ignore_nulls=False):
            return frame
        return frame.filter(pl.any_horizontal(pl.all().str.contains(r"\S")))

    def _frames(self) -> Iterator[pl.DataFrame]:
        """Polars parses each block that is regular; the csv module takes the others."""
        with open_text(self.path, self.encoding) as text:
            reader = self.dialect.reader(lines_of(text))
            list(islice(reader, self.start))
            line = reader.line_num
            yield pl.DataFrame(schema=self._schema())
            while block := self._read_block(text):
                if (frame := self._parse_regular(block)) is not None:
                    yield frame
                else:
                    yield from self._parse_irregular(block, text, line)
                line += block.count("\n") or block.count("\r")

    def _read_block(self, text: TextIO) -> str:
        """Whole lines, and whole quoted cells unless one runs on for very long."""
        lines = lines_of(text)
        parts = [text.read(min(_BLOCK_SIZE, _BLOCK_CELLS // self.width)), next(lines, "")]
        quotes = sum(part.count('"') for part in parts)
        while quotes % 2 and len(parts) < 200:
            parts.append(next(lines, ""))
            quotes += parts[-1].count('"')
        return "".join(parts)

    def _parse_regular(self, block: str) -> pl.DataFrame | None:
        if self.dialect.padded or not self._is_well_quoted(block):
            return None
        try:
            frame = pl.read_csv(
                ("\n" + block).encode(),  # The blank line keeps text from passing for compressed data.
                has_header=False,
                schema=self._schema(),
                separator=self.dialect.separator,
                quote_char='"' if self.dialect.quoted else None,
                missing_columns="insert",
            )
        except pl.exceptions.PolarsError:  # A row has more cells than any before it.
            return None
        return frame.slice(1)

    def _is_well_quoted(self, block: str) -> bool:
        """Polars misreads a quotation mark inside a cell, and a line that ends in a lone CR."""
        if '"' not in block and "\r" not in block:
            return True
        separator = rf"\x{ord(self.dialect.separator):02x}"
        cell = rf'(?:"(?:[^"]|"")*"|[^"\r\n{separator}]*)' if self.dialect.quoted else r"[^\r\n]*"
        return bool(pl.Series([block]).str.contains(rf"\A{cell}(?:(?:{separator}|\r?\n){cell})*\z").item())

    def _parse_irregular(self, block: str, text: TextIO, line: int) -> Iterator[pl.DataFrame]:
        buffer = io.StringIO(block, newline="")
        batch: list[list[str]] = []
        for row in self._rows(chain(buffer, lines_of(text)), line):
            if len(batch) * max(self.width, len(row)) >= _BATCH_CELLS:
                yield self._frame(batch)
                batch = []
            self.width = max(self.width, len(row))
            batch.append(row)
            if buffer.tell() == len(block):
                break
        yield self._frame(batch)

    def _frame(self, rows: list[list[str]]) -> pl.DataFrame:
        padded = [row + [""] * (self.width - len(row)) for row in rows]
        return pl.DataFrame(padded, self._schema(), orient="row").select(pl.all().replace("", None))

    def _rows(self, lines: Iterator[str], lines_before: int) -> Iterator[list[str]]:
        """Each row without its trailing empty cells."""
        reader, done = self.dialect.reader(lines), 0
        try:
            for row in reader:
                while row and not row[-1]:
                    row.pop()
                if len(row) > MAX_COLUMNS:
                    raise JobnormError(f"A row has more than the limit of {MAX_COLUMNS:,} cells.")
                done = reader.line_num
                yield row
        except csv.Error as error:
            raise QuoteError(
                f"Line {lines_before + done + 1} has a cell that opens with a quotation mark and does not "
                'end with one. Quote the whole cell and double the marks inside it: """Lead"" cook".'
            ) from error

    def _schema(self) -> pl.Schema:
        return pl.Schema({str(number): pl.String() for number in range(self.width)})
