"""Centroids that are plain averages of titles, in both of G's spaces, and trials to calibrate them on.

Example titles flatter a taxonomy: each one has a right code, and is worded like its fellows. So an example
is tried twice, held out of its centroid and with its occupation gone, and unrelated titles are tried too.
"""

from collections.abc import Sequence

import numpy as np

from jobnorm.arrays import Floats, Ints, unit
from jobnorm.centroids import VOTERS, Ranking
from jobnorm.coder import Coder, both_spaces
from training.calibrate import Trials

_CHUNK = 4096
_SCALES = np.arange(10, 42, 2.0)
_UNRELATED = 0.2  # The share of general titles, least like the taxonomy, that is taken to lie outside it.
_GONE = -1.0  # The cosine to an occupation that is taken away.


def vectors_of(coder: Coder, cleaned: Sequence[str]) -> Floats:
    starts = range(0, len(cleaned), _CHUNK)
    return np.concatenate([both_spaces(coder.encoder(cleaned[at : at + _CHUNK], True)) for at in starts])


def is_averaged(coder: Coder) -> bool:
    return bool(coder.centroids.vectors.shape[1] > coder.encoder.shape.occupation_size)


class HeldOut:
    """Examples that are part of `sums`, each compared with the centroids as they would be without it."""

    def __init__(self, coder: Coder, sums: Floats, cleaned: Sequence[str], occupations: Ints) -> None:
        self._encoding = coder.encoder(cleaned, True)
        vectors = both_spaces(self._encoding)
        self._own = np.arange(len(vectors)), occupations
        self._cosines = vectors @ unit(sums).T  # [examples, occupations]
        self._cosines[self._own] = (vectors * unit(sums[occupations] - vectors)).sum(1)

    @property
    def accuracy(self) -> float:
        return float((self._cosines.argmax(1) == self._own[1]).mean())

    def scale(self) -> float:
        """The scale at which the right occupations are likeliest."""
        gaps = self._cosines - self._cosines[self._own][:, None]
        return float(min(_SCALES, key=lambda scale: np.log(np.exp(float(scale) * gaps).sum(1)).mean()))

    def trials(self, scale: float) -> tuple[Trials, Trials]:
        """With each example's own occupation there, and gone."""
        without = self._cosines.copy()
        without[self._own] = _GONE
        present, gone = _ranking(self._cosines, scale), _ranking(without, scale)
        ones = np.ones(len(without))
        right = ones * (present.occupations[:, 0] == self._own[1])
        return Trials(self._encoding, present, right, ones), Trials(self._encoding, gone, 0 * ones, ones)


def unrelated_trials(coder: Coder, general: Sequence[str], weight: float) -> Trials:
    """Trials, of this `weight` in all, of the general titles that the taxonomy is least likely to cover."""
    cosines = coder(general).ranking.cosines
    coded = coder([general[row] for row in cosines.argsort()[: max(int(len(general) * _UNRELATED), 1)]])
    ones = np.ones(len(coded.cleaned))
    return Trials(coded.encoding, coded.ranking, 0 * ones, ones * weight / len(ones))


def _ranking(cosines: Floats, scale: float) -> Ranking:
    """As `Centroids` ranks occupations that are each a group of their own."""
    voters = min(VOTERS, cosines.shape[1])
    nearest = np.argsort(-cosines, axis=1)[:, :voters]
    found = np.take_along_axis(cosines, nearest, 1).astype(np.float64)
    odds = np.exp((found - found[:, :1]) * scale)
    return Ranking(nearest, odds / odds.sum(1, keepdims=True), found[:, 0])
