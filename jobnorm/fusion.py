"""Weigh what a title says against what its description, or its uses in a company's postings, say."""

import numpy as np

from jobnorm.arrays import Floats, unit
from jobnorm.encoder import Encoding
from jobnorm.shape import KINDS

_JOB, _VAGUE = KINDS.index("job"), KINDS.index("vague")
_VAGUE_WEIGHT = 0.1  # Of a vague title's own vector, beside 1 for a job's.
_HINT_WEIGHT = 0.9
_LONGEST_HINT = 1.5  # Keeps the sum within what the centroids' grid adds up exactly.
_CLEAR = 24  # The higher, the surer a title must be before it quiets its hint.


def fused(title: Encoding, confidences: Floats, hints: Floats) -> Encoding:
    """Logits are linear in the occupation vector, so a sum of vectors multiplies the two opinions.

    `confidences` are of the titles alone, and `hints` are HiCE's vectors.
    """
    placed, meant = np.split(hints, [title.occupation.shape[1]], axis=1)
    own = ((title.kinds[:, _JOB] + _VAGUE_WEIGHT * title.kinds[:, _VAGUE]) * (1 - title.unknown))[:, None]
    lengths = np.linalg.norm(placed, axis=1, keepdims=True)
    share = _HINT_WEIGHT * (1 - 0.75 * confidences[:, None] ** _CLEAR)
    occupation = own * title.occupation + unit(placed) * np.minimum(share * lengths, _LONGEST_HINT)
    meaning = None if title.meaning is None else unit(own * title.meaning + (1 - own) * unit(meant))
    kinds = np.eye(len(KINDS), dtype=np.float32)[[_JOB] * len(hints)]
    return Encoding(occupation.astype(np.float32), kinds, meaning, title.lengths, title.unknown)
