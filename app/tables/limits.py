"""Caps on a file that comes from someone else, such as an upload."""

import math
from dataclasses import dataclass

from jobnorm.errors import JobnormError


class TooLargeError(JobnormError):
    """A file is past one of its `Limits`."""


@dataclass(frozen=True)
class Limits:
    unpacked_bytes: float = math.inf
    rows: float = math.inf
    cells: float = math.inf
    packing: float = math.inf  # How many times its packed size a part of a workbook may be.

    def check_bytes(self, count: int) -> None:
        if count > self.unpacked_bytes:
            raise TooLargeError(f"The file unpacks to more than the limit of {self.unpacked_bytes:,} bytes.")

    def check_shape(self, rows: int, columns: int) -> None:
        if rows > self.rows:
            raise TooLargeError(f"The file has more than the limit of {self.rows:,} rows.")
        if rows * columns > self.cells:
            raise TooLargeError(f"The file has more than the limit of {self.cells:,} cells.")


UNLIMITED = Limits()
UPLOAD = Limits(unpacked_bytes=100_000_000, rows=500_000, cells=10_000_000, packing=100)
