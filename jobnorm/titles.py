"""The indexes of clean titles behind neighbours and canonical titles.

A model has a general list, and may also have a user's own. Each is three memory-mapped files: the titles'
text, a row of facts for each title, and a FAISS index of their meaning vectors.
"""

import zlib
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import faiss
import numpy as np

from jobnorm import variants
from jobnorm.arrays import Floats, Ints
from jobnorm.coder import Coder
from jobnorm.folder import Folder
from jobnorm.results import Neighbor

GENERAL, OWN = "titles", "own-titles"

# Rows are in order of occupation, then most common first. A count of 0 is an unknown one.
ROW = np.dtype(
    [
        ("start", "<u4"),
        ("size", "<u2"),
        ("occupation", "<i4"),
        ("count", "<i8"),
        ("family", "<u4"),
        ("respelled", "?"),
    ]
)

_CANONICAL_TITLES = 16_000  # An occupation's most common titles, among which the canonical one is chosen.
_POPULARITY = 0.01  # Each e-fold of a title's count is worth this much similarity in that choice.


def files_of(name: str) -> tuple[str, str, str]:
    return f"{name}.txt", f"{name}.npy", f"{name}.faiss"


def family_number(key: str) -> int:
    return zlib.crc32(key.encode())


class TitleIndex:
    def __init__(self, text: Path, rows: Path, vectors: Path) -> None:
        self._text = np.memmap(text, mode="r").data
        self.rows = np.asarray(np.load(rows, mmap_mode="r"))
        self.vectors = faiss.read_index(str(vectors), faiss.IO_FLAG_MMAP_IFC)

    def titles(self, numbers: Ints) -> list[str]:
        spans = self.rows[numbers][["start", "size"]].tolist()
        return [str(self._text[start : start + size], "utf-8") for start, size in spans]

    def search(self, vector: Floats, count: int) -> tuple[Floats, Ints]:
        """Similarities and row numbers of at most `count` titles, the nearest first."""
        faiss.omp_set_num_threads(1)  # Per thread. Callers bring the threads.
        similarities, numbers = self.vectors.search(vector[None], count)
        return similarities[numbers >= 0], numbers[numbers >= 0]

    def canonical(self, occupation: int, vectors: Floats, families: Ints) -> list[str]:
        """Per vector, the occupation's title of that family, or else its nearest. Nothing if it has none."""
        first, end = self._occupations.searchsorted(np.array([occupation, occupation + 1], np.int32))
        numbers = np.arange(first, min(end, first + _CANONICAL_TITLES))
        if not len(numbers):
            return []
        faiss.omp_set_num_threads(1)
        rows, candidates = self.rows[first : first + len(numbers)], self.vectors.reconstruct_batch(numbers)
        popularity, best = _POPULARITY * np.log1p(rows["count"]), []
        for vector, family in zip(vectors, families, strict=True):
            similarities = np.einsum("ij,j->i", candidates, vector)
            best.append((similarities + popularity + 2 * (rows["family"] == family)).argmax())
        return self.titles(numbers[best])

    @cached_property
    def _occupations(self) -> Ints:
        return np.ascontiguousarray(self.rows["occupation"])


class Titles:
    """A model's lists of titles. Nothing is read before its first use."""

    def __init__(self, folder: Folder, coder: Coder) -> None:
        self._folder, self._coder = folder, coder

    @cached_property
    def indexes(self) -> dict[str, TitleIndex]:
        """By name; the user's own comes first."""
        present = [OWN, GENERAL] if files_of(OWN)[0] in self._folder else [GENERAL]
        return {name: TitleIndex(*map(self._folder.file, files_of(name))) for name in present}

    @cached_property
    def families(self) -> variants.Variants:
        return variants.Variants(self._coder.encoder.tokenizer.lexicon, **self._folder.json(variants.FILE))

    def neighbors(self, cleaned: str, vector: Floats, count: int) -> list[Neighbor]:
        """The nearest titles, one of each family. The query's own shows only to put its spelling right."""
        index, (query,) = next(iter(self.indexes.values())), self.families([cleaned])
        for depth in (2 * count + 8, 32 * count + 128):
            similarities, numbers = index.search(vector, depth)
            spots = list(_distinct(index.rows[numbers][["family", "respelled"]].tolist(), query))[:count]
            if len(spots) == count:
                break
        rows, nearness = index.rows[numbers[spots]], similarities[spots].clip(-1, 1).tolist()
        occupations = [self._coder.occupations[number] for number in rows["occupation"]]
        found = zip(index.titles(numbers[spots]), nearness, occupations, rows["count"].tolist(), strict=True)
        return [
            Neighbor(title, round(similarity, 4), occupation.code, occupation.name, times or None)
            for title, similarity, occupation, times in found
        ]

    def canonical(self, cleaned: list[str], occupations: Ints, vectors: Floats) -> list[str]:
        """Each vector's nearest title in its occupation: the user's own, a general one, or else its name."""
        titles = np.empty(len(occupations), object)
        families = np.array([family_number(family.key) for family in self.families(cleaned)])
        for number in set(occupations.tolist()):
            rows = np.flatnonzero(occupations == number)
            found = (
                index.canonical(number, vectors[rows], families[rows]) for index in self.indexes.values()
            )
            titles[rows] = next(filter(None, found), self._coder.occupations[number].name)
        return list(titles)


def _distinct(rows: list[tuple[int, bool]], query: variants.Family) -> Iterator[int]:
    own, seen = family_number(query.key), set()
    for spot, (family, respelled) in enumerate(rows):
        if family not in seen and (family != own or (query.respelled and not respelled)):
            seen.add(family)
            yield spot
