"""Find a publisher's table in a zip or folder, and read its columns by name."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

import charset_normalizer
import fastexcel
import polars as pl

from jobnorm.errors import JobnormError

_SUFFIXES = (".txt", ".csv", ".xlsx", ".xls")
_BANNER_ROWS = 30
_LARGEST = 200 << 20  # Bytes, unpacked.


@dataclass(frozen=True)
class Member:
    """A file on disk or inside a zip."""

    path: Path
    inner: str | None = None

    def __str__(self) -> str:
        return f"{self.path}/{self.inner}" if self.inner else str(self.path)

    @property
    def name(self) -> Path:
        return Path(Path(self.inner or self.path).name)

    def read(self) -> bytes:
        if self.inner is None:
            return self.path.read_bytes()
        try:
            with zipfile.ZipFile(self.path) as archive:
                if archive.getinfo(self.inner).file_size > _LARGEST:
                    raise JobnormError(f"{self} unpacks to more than {_LARGEST >> 20} MB.")
                return archive.read(self.inner)
        except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
            raise JobnormError(f"Cannot unpack {self}: {error}. Download it again.") from error


def find(source: Path, name: str) -> Member | None:
    """The first table whose name matches the pattern `name`, in lower case with spaces between words."""
    for member in _members(source):
        words = re.sub(r"[\W_]+", " ", member.name.stem.lower())
        if member.name.suffix.lower() in _SUFFIXES and re.match(name, words):
            return member
    return None


def require(source: Path, name: str, label: str) -> Member:
    if member := find(source, name):
        return member
    raise JobnormError(f"{source} holds no {label} file (text, CSV or Excel).")


def read_columns(member: Member, columns: Sequence[str]) -> list[tuple[str, ...]]:
    """The rows below the header, which may stand under banner rows. Each column is a name's pattern."""
    rows = read_rows(member)
    for number, row in enumerate(rows[:_BANNER_ROWS]):
        spots = [[at for at, cell in enumerate(row) if re.fullmatch(name, cell, re.I)] for name in columns]
        if all(spots):
            return [tuple(row[at[0]] for at in spots) for row in rows[number + 1 :]]
    raise JobnormError(f"{member} has no header row with the columns {', '.join(columns)}.")


def read_rows(member: Member) -> list[tuple[str, ...]]:
    """Every row as stripped text. O*NET's "n/a" is an empty cell."""
    data, suffix = member.read(), member.name.suffix.lower()
    try:
        if suffix.startswith(".xls"):
            table = fastexcel.read_excel(data).load_sheet(0, header_row=None, dtypes="string").to_polars()
        else:
            lines = io.StringIO(decode(data), newline=None)
            tabbed = csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
            columns = zip_longest(*(csv.reader(lines) if suffix == ".csv" else tabbed))  # Banners are short.
            table = pl.DataFrame([pl.Series(f"{at}", cells, pl.String) for at, cells in enumerate(columns)])
    except (csv.Error, fastexcel.FastExcelError) as error:
        raise JobnormError(f"Cannot read {member} as a table: {str(error).splitlines()[0]}") from error
    return table.select(pl.all().str.strip_chars().replace("n/a", "").fill_null("")).rows()


def decode(data: bytes) -> str:
    return str(charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best() or "")


def _members(source: Path) -> Iterator[Member]:
    if not source.exists():
        raise JobnormError(f"{source} does not exist.")
    for path in sorted(source.rglob("*")) if source.is_dir() else [source]:
        if path.suffix.lower() != ".zip":
            yield Member(path)
        elif zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                yield from (Member(path, name) for name in sorted(archive.namelist()))
        else:
            raise JobnormError(f"{path} is not a whole zip file. Download it again.")
