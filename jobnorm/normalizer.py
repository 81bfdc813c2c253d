"""The library's one public class."""

import gc
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain, repeat
from pathlib import Path
from typing import Any, TypeVar, get_args

import numpy as np

from jobnorm.arrays import Floats
from jobnorm.coder import Coded, Coder
from jobnorm.confidence import REASONS
from jobnorm.details import Details
from jobnorm.errors import JobnormError
from jobnorm.folder import SHIPPED, Folder
from jobnorm.limits import MAX_K, MAX_TITLE
from jobnorm.results import Alternative, Columns, Include, Neighbor, Result
from jobnorm.seniority import seniority_of
from jobnorm.text import clean_many
from jobnorm.titles import Titles

T = TypeVar("T")

_SMALLEST_CHUNK, _LARGEST_CHUNK, _DESCRIBED_CHUNK = 1024, 8192, 128
_STATUSES = np.array(["uncertain", "matched", "no_match"], object)
_REASONS = np.array(REASONS, object)


class Normalizer:
    """Codes job titles with one model. It is safe to share between threads."""

    def __init__(self, folder: Folder, device: str = "cpu", threads: int | None = None) -> None:
        self.folder = folder
        self.manifest = folder.manifest
        self.model: str = folder.manifest["model"]
        self.coder = Coder(folder, "cpu" if device == "auto" else device)
        self.occupations = {occupation.code: occupation for occupation in self.coder.occupations}
        self.titles, self._details = Titles(folder, self.coder), Details(folder)
        self.threads = threads or min(usable_cores(), 4)
        # One more row than there are occupations: -1 stands for no answer.
        fields = [(each.code, each.soc_code, each.name) for each in self.coder.occupations]
        self._codes, self._soc_codes, self._names = np.array([*fields, (None, None, None)], object).T

    @classmethod
    def load(
        cls, path: str | os.PathLike[str] | None = None, device: str = "auto", threads: int | None = None
    ) -> "Normalizer":
        """Load a model folder, or the shipped model. `threads` share the work of one large call."""
        return cls(Folder(SHIPPED if path is None else Path(path)), device, threads)

    def normalize(
        self,
        title: str | None,
        description: str | None = None,
        top_k: int = 3,
        include: Iterable[Include] = (),
        min_confidence: float | None = None,
    ) -> Result:
        return self.normalize_many([title], [description], top_k, include, min_confidence)[0]

    def normalize_many(
        self,
        titles: Iterable[str | None],
        descriptions: Iterable[str | None] | None = None,
        top_k: int = 3,
        include: Iterable[Include] = (),
        min_confidence: float | None = None,
    ) -> list[Result]:
        """One result per title, by position. None and NaN are empty titles."""
        _check_count("top_k", top_k)
        wanted, threshold = self._included(include), self._threshold(min_confidence)

        def results_of(titles: list[str], descriptions: list[str]) -> list[Result]:
            coded = self.coder(titles, top_k, "canonical_title" in wanted, descriptions)
            results = self._results(titles, coded, threshold)
            if wanted:
                self._add_included(results, coded, wanted)
            return results

        return list(chain.from_iterable(self._in_chunks(results_of, titles, descriptions)))

    def normalize_columns(
        self,
        titles: Iterable[str | None],
        descriptions: Iterable[str | None] | None = None,
        min_confidence: float | None = None,
    ) -> Columns:
        """The same answers as `normalize_many`, as a list per field and without alternatives."""
        threshold = self._threshold(min_confidence)
        parts = self._in_chunks(
            lambda texts, details: self._columns(self.coder(texts, descriptions=details), threshold),
            titles,
            descriptions,
        )
        joined = ([value for part in parts for value in getattr(part, name)] for name in Columns.__slots__)
        return Columns(*joined)

    def embed(self, titles: Iterable[str | None]) -> Floats:
        """Float32 unit rows, in the space that `neighbors` searches. Overlong titles are cut to the limit."""

        def meanings_of(titles: list[str], _: list[str]) -> Floats:
            vectors = self.coder.encoder(clean_many([title[:MAX_TITLE] for title in titles]), True).meaning
            assert vectors is not None
            return vectors

        nothing = np.zeros((0, self.coder.encoder.shape.meaning_size), np.float32)
        return np.concatenate([nothing, *self._in_chunks(meanings_of, titles, None)])

    def neighbors(self, title: str | None, k: int = 10) -> list[Neighbor]:
        """The most similar distinct titles. A title that would be `no_match` has none."""
        _check_count("k", k)
        coded = self.coder(_texts("title", [title]), meaning=True)
        assert coded.encoding.meaning is not None
        return (
            [] if coded.reasons[0] else self.titles.neighbors(coded.cleaned[0], coded.encoding.meaning[0], k)
        )

    def details(self, code: str) -> dict[str, Any]:
        """An occupation's `description`, official `titles` and `crosswalks`, as far as they were imported."""
        return self._details.of(code)

    def _columns(self, coded: Coded, threshold: float) -> Columns:
        answered = coded.reasons == 0
        best, confidences = np.where(answered, coded.occupations[:, 0], -1), coded.confidences[:, 0]
        return Columns(
            self._codes[best].tolist(),
            self._names[best].tolist(),
            np.where(answered, confidences, None).tolist(),  # type: ignore[call-overload]
            _STATUSES[np.where(answered, confidences >= threshold, 2)].tolist(),
            _REASONS[coded.reasons].tolist(),
            list(map(seniority_of, coded.cleaned)),
        )

    def _results(self, titles: list[str], coded: Coded, threshold: float) -> list[Result]:
        columns = self._columns(coded, threshold)
        others, count = coded.occupations[:, 1:].ravel(), coded.occupations.shape[1] - 1
        fields = self._codes[others], self._names[others], coded.confidences[:, 1:].ravel()
        flat = list(map(Alternative, *(field.tolist() for field in fields)))
        alternatives = [
            flat[number * count : (number + 1) * count] if code else []
            for number, code in enumerate(columns.code)
        ]
        soc_codes = self._soc_codes[np.where(coded.reasons == 0, coded.occupations[:, 0], -1)].tolist()
        by_field: tuple[Iterable[Any], ...] = (
            titles,
            columns.status,
            columns.reason,
            columns.code,
            soc_codes,
            columns.occupation,
            columns.confidence,
            alternatives,
            columns.seniority,
            repeat(self.model),
        )
        return list(map(Result, *by_field))

    def _add_included(self, results: list[Result], coded: Coded, wanted: frozenset[str]) -> None:
        for result in results:
            if result.code and "hierarchy" in wanted:
                result.hierarchy = list(self.occupations[result.code].hierarchy)
            if result.code and "crosswalks" in wanted:
                result.crosswalks = self._details.crosswalks(result.code)
        if "canonical_title" in wanted:
            assert coded.encoding.meaning is not None
            rows = np.flatnonzero(coded.reasons == 0)
            cleaned = [coded.cleaned[row] for row in rows]
            titles = self.titles.canonical(cleaned, coded.occupations[rows, 0], coded.encoding.meaning[rows])
            for row, title in zip(rows.tolist(), titles, strict=True):
                results[row].canonical_title = title

    def _included(self, include: Iterable[Include]) -> frozenset[str]:
        wanted = frozenset([include] if isinstance(include, str) else include)
        if wanted and (unknown := wanted.difference(get_args(Include))):
            raise JobnormError(f"include has {min(unknown)!r}; it takes {', '.join(get_args(Include))}.")
        if "crosswalks" in wanted:
            self._details.require_crosswalks()
        return wanted

    def _threshold(self, min_confidence: float | None) -> float:
        if min_confidence is None:
            return self.coder.calibration.threshold
        if not 0 <= min_confidence <= 1:
            raise JobnormError(f"min_confidence must be from 0 to 1, not {min_confidence}.")
        return min_confidence

    def _in_chunks(
        self,
        work: Callable[[list[str], list[str]], T],
        titles: Iterable[str | None],
        descriptions: Iterable[str | None] | None,
    ) -> list[T]:
        texts = _texts("titles", titles)
        details = [] if descriptions is None else _texts("descriptions", descriptions)
        if descriptions is not None and len(details) != len(texts):
            raise JobnormError(f"There are {len(texts)} titles but {len(details)} descriptions.")

        # A word is projected once a chunk, so chunks are as large as still gives each thread an equal share.
        chunks = -(-len(texts) // (_LARGEST_CHUNK * self.threads)) * self.threads
        size = _DESCRIBED_CHUNK if any(details) else max(-(-len(texts) // max(chunks, 1)), _SMALLEST_CHUNK)

        def work_from(start: int) -> T:
            return work(texts[start : start + size], details[start : start + size])

        starts = range(0, len(texts), size)
        if len(starts) < 2 or self.threads == 1:
            return list(map(work_from, starts))
        # onnxruntime and FAISS release the GIL.
        with _collection_paused(), ThreadPoolExecutor(self.threads) as pool:
            return list(pool.map(work_from, starts))


@contextmanager
def _collection_paused() -> Iterator[None]:
    """Results hold no cycles, and searching them for some again and again takes a fifth of a large call."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def _texts(name: str, values: Iterable[object]) -> list[str]:
    if isinstance(values, str | bytes):
        raise TypeError(f"{name} must be a list of strings, not one string.")
    return [value if isinstance(value, str) else _as_text(name, value) for value in values]


def _as_text(name: str, value: object) -> str:
    """Table readers give None, NaN or pandas.NA for an empty cell, and a number for a cell of digits."""
    if value is None or type(value).__name__ == "NAType":
        return ""
    if isinstance(value, int | float | np.number):
        return "" if value != value else str(value)
    raise TypeError(f"{name} must hold strings, not {type(value).__name__}.")


def _check_count(name: str, count: int) -> None:
    if not isinstance(count, int | np.integer) or not 1 <= count <= MAX_K:
        raise JobnormError(f"{name} must be a whole number from 1 to {MAX_K}, not {count!r}.")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
