"""Writing a coded table, in the format that the target's name asks for."""

import gzip
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from shutil import copyfileobj, copymode
from tempfile import TemporaryDirectory
from typing import BinaryIO, cast

import polars as pl

from app.tables.cells import as_text
from app.tables.table import Table
from jobnorm.errors import JobnormError

_FORMATS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".txt": "tsv",
    ".xlsx": "xlsx",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
}
FORMULA = r"^[\t\r ]*(?:[=@]|[+-].*[^\d.,\s])"  # What a spreadsheet would compute; -1.5 is only a number.


@dataclass(frozen=True)
class Output:
    table: Table
    added: list[str]  # The names of the columns that follow the table's own in each frame.
    frames: Iterator[pl.DataFrame]
    for_excel: bool = False


def format_of(target: Path | None) -> str:
    suffix = Path(target.name.lower().removesuffix(".gz")).suffix if target else ".csv"
    if suffix not in _FORMATS:
        raise JobnormError(
            f"The output's name must end in one of {', '.join(_FORMATS)}, and then .gz if wanted."
        )
    return _FORMATS[suffix]


def write(output: Output, target: Path | None) -> None:
    """Write CSV to standard output, or a file that gets its name only once it is whole."""
    if target is None:
        _write_text(output, sys.stdout.buffer, ",")
        sys.stdout.buffer.flush()
        return
    with _atomic(target) as (file, scratch):
        match format_of(target):
            case "xlsx":
                from app.tables.excel_writing import write_excel

                write_excel(output.table, output.added, output.frames, file, scratch)
            case "parquet":
                _write_parquet(output, file, scratch)
            case "jsonl":
                _write_json_lines(output, file)
            case text:
                _write_text(output, file, "\t" if text == "tsv" else ",")


@contextmanager
def _atomic(target: Path) -> Iterator[tuple[BinaryIO, Path]]:
    final = target.resolve()
    try:
        with TemporaryDirectory(prefix=".jobnorm-", dir=final.parent) as scratch:
            partial = Path(scratch, "partial")
            with partial.open("wb") as file:
                packing = target.suffix.lower() == ".gz"
                with gzip.GzipFile("", "wb", 3, file, 0) if packing else nullcontext(file) as stream:
                    yield cast(BinaryIO, stream), Path(scratch)
            if final.exists():
                copymode(final, partial)
            partial.replace(final)
    except OSError as error:
        raise JobnormError(f"Cannot write {target}: {error.strerror or error}.") from error


def _write_text(output: Output, file: BinaryIO, separator: str) -> None:
    def write_rows(frame: pl.DataFrame) -> None:
        cells = pl.DataFrame([each if each.dtype.is_numeric() else as_text(each) for each in frame])
        text = pl.col(pl.String)
        if output.for_excel:
            cells = cells.with_columns(text.str.replace(f"({FORMULA})", "'$1"))
        cells = cells.with_columns(pl.when(text != "").then(text))  # Polars would quote an empty string.
        buffer = io.BytesIO()
        cells.write_csv(buffer, include_header=False, separator=separator)
        file.write(buffer.getbuffer())

    file.write("\N{BYTE ORDER MARK}".encode() if output.for_excel else b"")
    write_rows(pl.DataFrame([output.table.header + output.added], orient="row"))
    for frame in output.frames:
        write_rows(frame)


def _write_json_lines(output: Output, file: BinaryIO) -> None:
    originals = output.table.originals if output.table.format == "jsonl" else None
    if originals is None:
        for frame in output.frames:
            file.write(frame.with_columns(pl.col(pl.Binary).bin.encode("hex")).write_ndjson().encode())
        return
    lines = originals()
    for frame in output.frames:
        answers = frame.select(output.added).write_ndjson().split("\n")
        for line, answer in zip(islice(lines, frame.height), answers, strict=False):
            opening = line[:-1].rstrip()  # The user's object, character for character, without its brace.
            file.write(f"{opening}{',' if opening != '{' else ''}{answer[1:]}\n".encode())


def _write_parquet(output: Output, file: BinaryIO, scratch: Path) -> None:
    """Polars cannot append to a Parquet file, so the frames wait on disk and are streamed into one."""
    parts: list[Path] = []
    whole = scratch / "whole"
    for frame in output.frames:
        parts.append(scratch / f"{len(parts)}.parquet")
        frame.write_parquet(parts[-1], compression="lz4", statistics=False)
    pl.scan_parquet(parts, glob=False, hive_partitioning=False).sink_parquet(whole)
    with whole.open("rb") as stream:
        copyfileobj(stream, file)
