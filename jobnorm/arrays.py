"""Array types and the few operations that several modules share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def unit(rows: Floats) -> Floats:
    """Scale each row to length 1; a zero row stays zero."""
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    scaled: Floats = rows / np.maximum(lengths, 1e-12)[:, None]
    return scaled


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(1, keepdims=True))
    chances: Floats = odds / odds.sum(1, keepdims=True)
    return chances


def places_in_runs(lengths: Ints) -> Ints:
    """Count from 0 within consecutive runs: lengths [2, 3] give [0, 1, 0, 1, 2]."""
    starts = (lengths.cumsum() - lengths).repeat(lengths)
    places: Ints = np.arange(len(starts)) - starts
    return places
