"""How far to trust an answer, and when to give none."""

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from jobnorm.arrays import Floats, Ints
from jobnorm.centroids import Ranking
from jobnorm.encoder import Encoding
from jobnorm.folder import Folder, write_json
from jobnorm.results import Reason
from jobnorm.shape import KINDS

FILE = "calibration.json"
FEATURES = ("share", "runner_up", "cosine", "job", "unknown", "length")
REASONS: tuple[Reason | None, ...] = (
    None,
    "not_an_occupation",
    "unsupported_language",
    "unrecognized",
    "empty",
    "too_long",
)

_JOB, _VAGUE, _NONE = KINDS.index("job"), KINDS.index("vague"), KINDS.index("none")
_DECLINE_FROM = 0.6
_FLOOR = 1e-4


@dataclass(frozen=True)
class Calibration:
    """A logistic regression from FEATURES to the chance that the best group is an acceptable code."""

    scale: float = 20.0  # Turns cosines into logits.
    weights: tuple[float, ...] = (1.0,) + (0.0,) * (len(FEATURES) - 1)
    bias: float = 0.0
    threshold: float = 0.8  # The line between `matched` and `uncertain`.

    def confidences(self, encoding: Encoding, ranking: Ranking) -> Floats:
        """[titles, groups]. The other groups split what the best one leaves, and never pass it."""
        logits = (features(encoding, ranking) * self.weights).sum(1) + self.bias
        # A title that may well be vague or foreign is never safe, however near a centroid.
        best = np.minimum(1 / (1 + np.exp(-logits)), encoding.kinds[:, _JOB] ** 2)[:, None]
        left = np.minimum((1 - best) / np.maximum(1 - ranking.shares[:, :1], _FLOOR), 1)
        others = np.minimum(ranking.shares[:, 1:] * left, best)
        return np.concatenate([best, others], axis=1).round(4)

    @classmethod
    def read(cls, folder: Folder) -> "Calibration":
        return cls(**folder.json(FILE))

    def write(self, draft: Path) -> None:
        write_json(draft / FILE, asdict(self))


def features(encoding: Encoding, ranking: Ranking) -> Floats:
    """[titles, FEATURES]"""
    first, second = ranking.shares[:, 0], ranking.shares[:, 1:2].sum(1)
    columns = [
        np.log((first + _FLOOR) / (1 + _FLOOR - first)),
        second,
        ranking.cosines,
        np.log(encoding.kinds[:, _JOB] + _FLOOR),
        encoding.unknown,
        np.log(encoding.lengths),
    ]
    return np.array(columns).T


def declined(encoding: Encoding) -> Ints:
    """Per title, an index into REASONS. A vague title is still a job, and gets its best guess."""
    doubts = encoding.kinds[:, _NONE:]
    return np.where(doubts.sum(1) >= _DECLINE_FROM, doubts.argmax(1) + 1, 0)
