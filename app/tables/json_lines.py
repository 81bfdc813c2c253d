"""Reading JSON Lines. A column whose values are of several types, or nested, is read as text."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from app.tables.cells import to_json
from app.tables.decoding import open_text
from app.tables.dialect import MAX_COLUMNS, lines_of
from app.tables.table import Reading, Table
from jobnorm.errors import JobnormError

_TYPES: dict[frozenset[type], pl.DataType] = {
    frozenset([bool]): pl.Boolean(),
    frozenset([int]): pl.Int64(),
    frozenset([float]): pl.Float64(),
    frozenset([int, float]): pl.Float64(),
}
_EXACT = 2**53
_BATCH_SIZE = 1 << 22


def read_json_lines(path: Path, encoding: str, reading: Reading) -> Table:
    types: defaultdict[str, set[type]] = defaultdict(set)
    rows = 0
    for rows, (_, record) in enumerate(_records(path, encoding), 1):
        for key, value in record.items():
            types[key].add(str if type(value) is int and abs(value) > _EXACT else type(value))
        reading.limits.check_shape(rows, len(types))
        if len(types) > MAX_COLUMNS:
            raise JobnormError(f"The objects have more than the limit of {MAX_COLUMNS:,} different keys.")
    if not types:
        raise JobnormError("The file is empty: no object has a key.")
    schema = {key: _TYPES.get(frozenset(seen - {type(None)}), pl.String()) for key, seen in types.items()}

    def parts() -> Iterator[pl.DataFrame]:
        batch, size = [], 0
        for line, record in _records(path, encoding):
            batch.append(record)
            size += len(line) + 16 * len(schema)
            if size > _BATCH_SIZE:
                yield _frame(batch, schema)
                batch, size = [], 0
        yield _frame(batch, schema)

    def lines() -> Iterator[str]:
        return (line for _, line in _lines(path, encoding))

    return Table(list(map(_text, schema)), rows, parts, format="jsonl", originals=lines)


def _lines(path: Path, encoding: str) -> Iterator[tuple[int, str]]:
    with open_text(path, encoding) as text:
        yield from ((number, line) for number, line in enumerate(map(str.strip, lines_of(text)), 1) if line)


def _records(path: Path, encoding: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for number, line in _lines(path, encoding):
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise JobnormError(f"Line {number} is not a JSON object. JSON Lines has one whole object a line.")
        yield line, record


def _frame(records: list[dict[str, Any]], schema: dict[str, pl.DataType]) -> pl.DataFrame:
    columns = []
    for number, (key, dtype) in enumerate(schema.items()):
        values = [record.get(key) for record in records]
        if dtype == pl.String:
            values = [None if value is None else _text(value) for value in values]
        columns.append(pl.Series(str(number), values, dtype, strict=False))
    return pl.DataFrame(columns)


def _text(value: Any) -> str:
    """JSON can spell half a surrogate pair, which no other format can hold. It stays an escape."""
    return (value if isinstance(value, str) else to_json(value)).encode(errors="backslashreplace").decode()
