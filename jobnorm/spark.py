"""Coding a Spark DataFrame."""

import os
from functools import cache
from typing import Any

from jobnorm.columns import ADDED, free_names
from jobnorm.errors import JobnormError, needs_extra
from jobnorm.normalizer import Normalizer

with needs_extra("spark", "jobnorm.spark"):
    import pyarrow as pa
    from pyspark.sql import Column, DataFrame, functions
    from pyspark.sql.pandas.types import from_arrow_type

_ANSWER = pa.struct(
    {field: pa.float64() if field == "confidence" else pa.string() for field in ADDED.values()}
)


def add_occupations(
    frame: DataFrame,
    column: str,
    description_column: str | None = None,
    *,
    model: str | os.PathLike[str] | None = None,
    min_confidence: float | None = None,
    device: str = "cpu",
) -> DataFrame:
    """The same rows, with the columns that `jobnorm file` adds. `model` is a folder on every worker."""
    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise JobnormError(f"min_confidence must be from 0 to 1, not {min_confidence}.")
    path = None if model is None else os.fspath(model)

    def code(titles: pa.Array, descriptions: pa.Array) -> pa.Array:
        return _code(_load(path, device), titles, descriptions, min_confidence)

    udf = functions.arrow_udf(code, from_arrow_type(_ANSWER))  # type: ignore[attr-defined]
    descriptions = _text(frame, description_column) if description_column else functions.lit("")
    answer = udf(_text(frame, column), descriptions)  # Spark calls it once for all the fields.
    names = free_names(ADDED, frame.columns)
    return frame.select(
        "*", *(answer[field].alias(name) for name, field in zip(names, ADDED.values(), strict=True))
    )


def _text(frame: DataFrame, name: str) -> Column:
    if name.lower() not in map(str.lower, frame.columns):
        raise JobnormError(
            f"No column is named {name!r}. The columns are {', '.join(map(repr, frame.columns))}."
        )
    return frame["`" + name.replace("`", "``") + "`"].cast("string")  # Quoted, so that a dot is only a dot.


@cache
def _load(path: str | None, device: str) -> Normalizer:
    """Once in each Python worker, with one thread: Spark runs a worker for each core."""
    return Normalizer.load(path, device, threads=1)


def _code(normalizer: Normalizer, titles: Any, descriptions: Any, min_confidence: float | None) -> Any:
    """Each distinct title of the batch is coded once."""
    distinct: dict[tuple[str, str], int] = {}
    pairs = zip(titles.to_pylist(), descriptions.to_pylist(), strict=True)
    positions = [distinct.setdefault(pair, len(distinct)) for pair in pairs]
    columns = normalizer.normalize_columns(
        [title for title, _ in distinct], [description for _, description in distinct], min_confidence
    )
    fields = [pa.array(getattr(columns, field.name), field.type) for field in _ANSWER]
    return pa.StructArray.from_arrays(fields, fields=list(_ANSWER)).take(pa.array(positions, pa.int64()))
