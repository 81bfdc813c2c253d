"""Open any user's table: CSV, TSV, Excel, JSON Lines or Parquet, gzipped or from standard input.

with open_table(path, Reading(names=TITLE_NAMES, encoding=encoding)) as table:
    title = table.find(TITLE_NAMES, chosen, "--column")
    for frame in table.frames():
        ...

titles, codes = read_columns(path, Column(TITLE_NAMES, chosen, "--column"), Column(["codes", "code"]))
"""

import gzip
import re
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from app.tables.cells import as_text
from app.tables.decoding import encoding_of, open_text
from app.tables.delimited import read_delimited
from app.tables.header import TITLE_NAMES, is_named
from app.tables.json_lines import read_json_lines
from app.tables.limits import Limits
from app.tables.parquet import read_parquet
from app.tables.table import ColumnError, Reading, Table
from jobnorm.errors import JobnormError

__all__ = ["STDIN", "TITLE_NAMES", "Column", "ColumnError", "Reading", "Table", "open_table", "read_columns"]

STDIN = Path("-")
_GZIP, _ZIP, _PARQUET, _OLD_EXCEL = b"\x1f\x8b", b"PK\x03\x04", b"PAR1\x15", b"\xd0\xcf\x11\xe0"
_JSON = re.compile(r'\s*(\[\s*)?\{\s*["}]')


@dataclass(frozen=True)
class Column:
    """A column to read: its usual names, the user's own choice, and the flag for making that choice."""

    usual: Sequence[str]
    chosen: str | None = None
    option: str | None = None
    required: bool = True


@contextmanager
def open_table(source: Path, reading: Reading | None = None) -> Iterator[Table]:
    """Open a table, whose format its content tells. `Path("-")` is standard input."""
    with TemporaryDirectory(prefix="jobnorm-") as scratch:
        reading = reading or Reading()
        try:
            path = _unpacked(source, Path(scratch), reading.limits)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise JobnormError("The gzip file is damaged or incomplete.") from error
        except OSError as error:
            raise JobnormError(f"Cannot read {source}: {error.strerror}.") from error
        yield _read(path, Path(scratch), reading)


def read_columns(
    source: Path, *columns: Column, encoding: str | None = None, sheet: str | None = None
) -> list[list[str]]:
    """Each column as a list of text, with "" for an empty cell and throughout an absent optional column."""
    names = [name for each in columns for name in ([each.chosen] if each.chosen else each.usual)]
    with open_table(source, Reading(names, encoding, sheet=sheet)) as table:
        found = [_find(table, column) for column in columns]
        texts: list[list[str]] = [[] for _ in columns]
        for frame in table.frames():
            for name, cells in zip(found, texts, strict=True):
                cells += as_text(frame[name]).fill_null("").to_list() if name else [""] * frame.height
        return texts


def _find(table: Table, column: Column) -> str | None:
    if column.required or column.chosen or is_named(table.header, column.usual):
        return table.find(column.usual, column.chosen, column.option)
    return None


def _read(path: Path, scratch: Path, reading: Reading) -> Table:
    start = _start(path)
    if start.startswith(_OLD_EXCEL):
        raise JobnormError("This is an .xls workbook, or has a password. Save it as plain .xlsx or CSV.")
    if start.startswith(_ZIP):
        from app.tables.excel import read_excel  # openpyxl is slow to import.

        return read_excel(path, scratch, reading)
    if start.startswith(_PARQUET):
        return read_parquet(path, reading)
    encoding, notes = encoding_of(path, reading.encoding)
    with open_text(path, encoding) as text:
        read = read_json_lines if _JSON.match(text.read(4096)) else read_delimited
    table = read(path, encoding, reading)
    table.notes += notes
    return table


def _unpacked(source: Path, scratch: Path, limits: Limits) -> Path:
    """A plain file with the source's content, since a table is read more than once."""
    if source == STDIN:
        source = _copied(sys.stdin.buffer, scratch / "piped", limits)
    elif not source.is_file():
        with source.open("rb") as pipe:
            source = _copied(pipe, scratch / "piped", limits)
    if _start(source).startswith(_GZIP):
        with gzip.open(source) as packed:
            source = _copied(packed, scratch / "unpacked", limits)
    limits.check_bytes(source.stat().st_size)
    return source


def _copied(stream: BinaryIO | BufferedIOBase, path: Path, limits: Limits) -> Path:
    with path.open("wb") as copy:
        while block := stream.read(1 << 20):
            copy.write(block)
            limits.check_bytes(copy.tell())
    return path


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(8)
