"""Find each title's nearest occupation centroids with FAISS, and rank the 6-digit groups they belong to."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import faiss
import numpy as np
from safetensors.numpy import load_file, save_file

from jobnorm.arrays import Floats, Ints, unit
from jobnorm.folder import Folder

FILE = "centroids.safetensors"

# Unit vectors are rounded to whole steps of 1/_GRID. Their products then add up exactly in float32, in
# any order, so FAISS gives the same scores whether it takes its one-query path or its BLAS path.
_GRID = 2048
VOTERS = 10  # The nearest centroids, among which probability is shared.
_BLAS_FROM_QUERIES = 12


class Ranking(NamedTuple):
    occupations: Ints  # [titles, groups]: the best occupation of each group, best group first
    shares: Floats  # [titles, groups]: the group's probability
    cosines: Floats  # [titles]: to the nearest centroid


class Centroids:
    def __init__(self, vectors: Floats, groups: Sequence[str], scale: float) -> None:
        """`scale` turns cosines into logits."""
        self.vectors = vectors
        self._scale = scale / _GRID**2
        self._groups = np.unique(groups, return_inverse=True)[1]
        self._group_count = len(set(groups))
        self._index = faiss.IndexFlatIP(vectors.shape[1])
        self._index.add(np.rint(unit(vectors) * _GRID))
        faiss.cvar.distance_compute_blas_threshold = _BLAS_FROM_QUERIES * vectors.shape[1]
        faiss.cvar.distance_compute_blas_query_bs = 256  # Their scores then fit in a core's cache.

    def rank(self, vectors: Floats, count: int, depth: int = 0) -> Ranking:
        """The `count` likeliest groups for each unit row, or all groups if there are fewer."""
        count = min(count, self._group_count)
        depth = min(depth or max(VOTERS, 2 * count + 4), self._index.ntotal)
        faiss.omp_set_num_threads(1)  # Per thread. Callers bring the threads.
        scores, found = self._index.search(np.rint(vectors * _GRID), depth)
        odds = np.exp((scores - scores[:, :1]).astype(np.float64) * self._scale)
        odds /= odds[:, :VOTERS].sum(1, keepdims=True)

        # Sort each row by group, then rank; add up each group's voters at the place of its nearest member.
        rows = np.arange(len(found))[:, None]
        groups, ranks = np.divmod(np.sort(self._groups[found] * depth + np.arange(depth)), depth)
        firsts = np.ones(groups.shape, bool)
        firsts[:, 1:] = groups[:, 1:] != groups[:, :-1]
        starts = firsts.ravel().nonzero()[0]
        spots = (ranks + rows * depth).ravel()
        voted = np.add.reduceat(odds.ravel()[spots] * (ranks.ravel() < VOTERS), starts)
        shares = np.full(odds.shape, -1.0)
        shares.ravel()[spots[starts]] = np.maximum(voted, odds.ravel()[spots[starts]])

        best = (-shares).argsort(kind="stable")[:, :count]
        ranking = Ranking(found[rows, best], shares[rows, best], scores[:, 0] / _GRID**2)
        if (short := ranking.shares[:, -1] < 0).any():
            deeper = self.rank(vectors[short], count, depth * 4)
            ranking.occupations[short], ranking.shares[short] = deeper.occupations, deeper.shares
        return ranking


def read_centroids(folder: Folder) -> Floats:
    vectors: Floats = load_file(folder.file(FILE))["centroids"]
    return vectors


def write_centroids(draft: Path, vectors: Floats) -> None:
    save_file({"centroids": np.ascontiguousarray(vectors, np.float32)}, draft / FILE)
