"""Coding a stream of frames, with a bounded memory of the titles that were coded before."""

import ctypes
import platform

import polars as pl

from jobnorm import Normalizer
from jobnorm.columns import ADDED
from jobnorm.limits import MAX_DESCRIPTION, MAX_TITLE

_KEYS = ["title", "description"]
_TEXT = dict.fromkeys(_KEYS, pl.String())
_FIELDS = {field: pl.Float64() if field == "confidence" else pl.Categorical() for field in ADDED.values()}
_MAX_BYTES = 120_000_000
_ROW_BYTES = 64  # Beside its text.
_CALL = 8192
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


class Answers:
    def __init__(
        self, normalizer: Normalizer, min_confidence: float | None, max_bytes: int = _MAX_BYTES
    ) -> None:
        self.normalizer, self.min_confidence, self.max_bytes = normalizer, min_confidence, max_bytes
        self.known = self._code(pl.DataFrame(schema=_TEXT))

    def __call__(self, titles: pl.Series, descriptions: pl.Series | None = None) -> pl.DataFrame:
        """A row for each title, and a column for each field in `ADDED`."""
        described = pl.lit("" if descriptions is None else descriptions)
        # One character past its limit is enough for a text to be `too_long`.
        keys = titles.to_frame("title").select(
            title=pl.col("title").fill_null("").str.head(MAX_TITLE + 1),
            description=described.fill_null("").str.head(MAX_DESCRIPTION + 1),
        )
        on = _KEYS[:1] if descriptions is None else _KEYS
        answers = keys.join(self.known, on, "left", maintain_order="left")
        unknown = answers["status"].is_null()
        if unknown.any():
            missing = keys.filter(unknown)
            new = pl.concat(map(self._code, missing.unique(maintain_order=True).iter_slices(_CALL)))
            found = missing.join(new, on, "left", maintain_order="left")
            order = pl.concat([(~unknown).arg_true(), unknown.arg_true()]).arg_sort()
            answers = pl.concat([answers.filter(~unknown), found])[order]
            self._remember(new)
        if _GLIBC:  # It keeps what finished threads freed, which adds up to a gigabyte over a long file.
            _GLIBC.malloc_trim(0)
        return answers.select(*_FIELDS).cast({pl.Categorical: pl.String})

    def _code(self, keys: pl.DataFrame) -> pl.DataFrame:
        # Going through lists also copies the text, which would otherwise keep its whole frame in memory.
        texts = keys.to_dict(as_series=False)
        columns = self.normalizer.normalize_columns(texts["title"], texts["description"], self.min_confidence)
        return pl.DataFrame(texts | {field: getattr(columns, field) for field in _FIELDS}, _TEXT | _FIELDS)

    def _remember(self, new: pl.DataFrame) -> None:
        """When the memory is full, it starts afresh: frequent titles are back within a frame."""
        known = pl.concat([self.known, new])
        text_bytes = sum(int(known[key].str.len_bytes().sum()) for key in _KEYS)
        self.known = known.rechunk() if text_bytes + _ROW_BYTES * known.height <= self.max_bytes else new
