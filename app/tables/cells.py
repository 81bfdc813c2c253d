"""Cells of any type as text."""

import json
from typing import Any

import polars as pl


def as_text(column: pl.Series) -> pl.Series:
    """Lists and objects become JSON, and bytes hexadecimal."""
    if column.dtype.is_nested():
        texts = [None if value is None else to_json(value) for value in column.to_list()]
        return pl.Series(column.name, texts, pl.String)
    if column.dtype == pl.Binary:
        return column.bin.encode("hex")
    if column.dtype == pl.Duration:
        return column.dt.to_string()
    return column.cast(pl.String)


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
