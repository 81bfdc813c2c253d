"""The size that a Parquet file declares, which Polars does not tell. The footer is compact Thrift."""

import io
import os
from pathlib import Path
from typing import Any

from jobnorm.errors import JobnormError

_TRUE, _FALSE, _BYTE, _DOUBLE, _BINARY, _LIST, _SET, _STRUCT = 1, 2, 3, 7, 8, 9, 10, 12
_ROW_GROUPS, _COLUMNS, _METADATA, _VALUES, _UNCOMPRESSED = 4, 1, 3, 5, 6  # Field numbers in parquet.thrift.


def unpacked_size(path: Path) -> int:
    """Bytes once decompressed, and at least 8 for each value, since runs of one value take none."""
    with path.open("rb") as file:
        file.seek(-8, os.SEEK_END)
        length = int.from_bytes(file.read(4), "little")
        file.seek(-8 - length, os.SEEK_END)
        footer = io.BytesIO(file.read(length))
    try:
        chunks = [each[_METADATA] for group in _struct(footer)[_ROW_GROUPS] for each in group[_COLUMNS]]
        return sum(max(chunk[_UNCOMPRESSED], 8 * chunk[_VALUES]) for chunk in chunks)
    except (LookupError, TypeError, RecursionError) as error:
        raise JobnormError("The Parquet file's footer is damaged.") from error


def _struct(data: io.BytesIO) -> dict[int, Any]:
    fields, number = {}, 0
    while head := data.read(1)[0]:
        step, kind = divmod(head, 16)
        number = number + step if step else _value(data, 0)
        fields[number] = kind == _TRUE if kind in (_TRUE, _FALSE) else _value(data, kind)
    return fields


def _value(data: io.BytesIO, kind: int) -> Any:
    if kind == _STRUCT:
        return _struct(data)
    if kind in (_LIST, _SET):
        count, kind = divmod(data.read(1)[0], 16)
        return [_value(data, kind) for _ in range(_varint(data) if count == 15 else count)]
    if kind == _BINARY:
        return data.read(_varint(data))
    if kind in (_TRUE, _FALSE, _BYTE, _DOUBLE):
        return data.read(8 if kind == _DOUBLE else 1)[0]
    return _varint(data) >> 1  # The numbers that matter here are never negative.


def _varint(data: io.BytesIO) -> int:
    number = 0
    for shift in range(0, 70, 7):
        byte = data.read(1)[0]
        number |= (byte & 0x7F) << shift
        if byte < 0x80:
            break
    return number
