"""Titles with what to learn from each, as arrays, and the losses that teacher and G share."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np
import polars as pl
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional as F

from jobnorm.arrays import Floats, Ints, places_in_runs
from jobnorm.shape import KINDS

LABELS = 8  # Occupations that one title's label may be spread over.
_SKEWED = {"filings": 1, "alternate": 2, "postings": 2, "tasks": 3}


@dataclass(frozen=True)
class Lessons:
    titles: NDArray[np.object_]
    occupations: Ints  # [titles, LABELS]
    shares: Floats  # [titles, LABELS]: all zero where there is no code to learn
    kinds: Floats  # [titles, KINDS]
    skews: Ints  # [titles]: which source's own habits are allowed for; 0 for none
    weights: Floats  # [titles]: how often an epoch shows the title

    @classmethod
    def of(cls, examples: pl.DataFrame, weights: Mapping[str, float]) -> "Lessons":
        counts = examples["shares"].list.len().to_numpy().astype(np.int64)
        spots = np.arange(len(counts)).repeat(counts), places_in_runs(counts)
        occupations, shares = np.zeros((len(counts), LABELS), np.int64), np.zeros((len(counts), LABELS), "f")
        occupations[spots] = [number for row in examples["occupations"].to_list() for number in row]
        shares[spots] = [share for row in examples["shares"].to_list() for share in row]
        sources = examples["source"].to_list()
        return cls(
            examples["title"].to_numpy(),
            occupations,
            shares,
            np.eye(len(KINDS), dtype=np.float32)[examples["kind"].to_numpy()],
            np.array([_SKEWED.get(source, 0) for source in sources]),
            examples["weight"].to_numpy() * [weights.get(source, 1) for source in sources],
        )

    def __getitem__(self, chosen: NDArray[np.generic]) -> "Lessons":
        return Lessons(*(getattr(self, field.name)[chosen] for field in fields(self)))

    def __add__(self, other: "Lessons") -> "Lessons":
        names = [field.name for field in fields(self)]
        return Lessons(*(np.concatenate([getattr(self, name), getattr(other, name)]) for name in names))

    def draw(self, epochs: float, random: np.random.Generator) -> Ints:
        """Shuffled numbers of titles, each as often as its weight says, rounded at random."""
        counts = (self.weights * epochs + random.random(len(self.weights))).astype(np.int64)
        return random.permutation(np.arange(len(counts)).repeat(counts))


class CosineSoftmax(nn.Module):
    """Centroids, learned by a softmax over cosines.

    Visa filings are mostly computing, and O*NET's lists mostly old trades. Each such source has a bias of
    its own, which takes up that skew in training and is left behind afterwards.
    """

    def __init__(self, centroids: Tensor, scale: float) -> None:
        super().__init__()
        self.scale = scale
        self.centroids = nn.Parameter(F.normalize(centroids))
        self.skews = nn.Embedding(len(_SKEWED) + 1, len(centroids), padding_idx=0)
        nn.init.zeros_(self.skews.weight)

    def forward(self, vectors: Tensor) -> Tensor:
        return self.scale * F.normalize(vectors) @ F.normalize(self.centroids).T  # [titles, occupations]

    def loss(self, vectors: Tensor, kind_logits: Tensor, batch: Lessons) -> Tensor:
        occupations, shares, kinds, skews = (
            torch.as_tensor(array, device=vectors.device)
            for array in (batch.occupations, batch.shares, batch.kinds, batch.skews)
        )
        chances = (self(vectors) + self.skews(skews)).log_softmax(1).gather(1, occupations)
        loss: Tensor = F.cross_entropy(kind_logits, kinds) - (chances * shares).sum(1).mean()
        return loss


def mean_vectors(vectors: Floats, lessons: Lessons, count: int) -> Floats:
    """Per occupation, the mean of its titles' vectors."""
    sums = np.zeros((count, vectors.shape[1]), np.float32)
    rows, spots = np.nonzero(lessons.shares)
    np.add.at(sums, lessons.occupations[rows, spots], vectors[rows])
    totals = np.bincount(lessons.occupations[rows, spots], minlength=count)
    sums /= np.maximum(totals, 1)[:, None]
    return sums


def defining(examples: pl.DataFrame) -> Lessons:
    """The titles that a centroid is the mean of: Direct Match titles and the occupation's name.

    O*NET's detailed occupations have few Direct Match titles or none, and take their O*NET titles too.
    """
    official = examples.filter(pl.col("source").is_in(["names", "direct", "reported", "alternate"]))
    first = pl.col("occupations").list.first()
    direct = official.filter(pl.col("source") == "direct").select(first).to_series().value_counts()
    covered = direct.filter(pl.col("count") >= 2)["occupations"].to_list()
    return Lessons.of(
        official.filter(pl.col("source").is_in(["names", "direct"]) | ~first.is_in(covered)), {}
    )
