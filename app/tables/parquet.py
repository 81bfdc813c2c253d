"""Reading Parquet."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from app.tables.limits import UNLIMITED
from app.tables.parquet_footer import unpacked_size
from app.tables.table import Reading, Table
from jobnorm.errors import JobnormError

_BATCH_CELLS = 1 << 20


def read_parquet(path: Path, reading: Reading) -> Table:
    with _damage_reported():
        scan = pl.scan_parquet(path.absolute(), glob=False, hive_partitioning=False)
        schema, rows = scan.collect_schema(), scan.select(pl.len()).collect().item()
    reading.limits.check_shape(rows, len(schema))
    if reading.limits != UNLIMITED:
        reading.limits.check_bytes(unpacked_size(path))

    def parts() -> Iterator[pl.DataFrame]:
        yield pl.DataFrame(schema=schema)
        size = 0
        with _damage_reported():
            for frame in scan.collect_batches(chunk_size=max(_BATCH_CELLS // len(schema), 1)):
                if reading.limits != UNLIMITED:  # The footer counts a repeated value only once.
                    size += sum(map(_repeated_size, frame))
                    reading.limits.check_bytes(size)
                yield frame

    return Table(schema.names(), rows, parts, format="parquet")


def _repeated_size(column: pl.Series) -> int:
    if column.dtype == pl.Struct:
        return sum(map(_repeated_size, column.struct.unnest()))
    if column.dtype.is_nested():
        return _repeated_size(column.explode(empty_as_null=False))
    if column.dtype in (pl.Categorical, pl.Enum):
        return int(column.cat.len_bytes().cast(pl.Int64).sum())
    if column.dtype in (pl.String, pl.Binary):
        return int(column.cast(pl.Binary).bin.size().cast(pl.Int64).sum())
    return len(column)


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise JobnormError("The Parquet file is damaged or incomplete.") from error
