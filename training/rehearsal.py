"""Train G on corrections, while it rehearses its own answers for other titles so that those stay put."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch

from jobnorm import Normalizer
from jobnorm.arrays import Floats, Ints, unit
from jobnorm.centroids import write_centroids
from jobnorm.shape import KINDS
from training.corrections import Correction
from training.lessons import LABELS, Lessons
from training.noise import Noise
from training.recipe import Refine
from training.refine import fit
from training.student import Student

# Noise is added beforehand, so that the model answers the very text that it then rehearses.
_SETTINGS = Refine(batch=256, rate=1e-4, table_rate=2e-3, decay=0, dropout=0, noise=0, meaning_weight=4)
_SHOWINGS = 8  # Of each correction, as far as the next limit allows.
_MOST_SHOWINGS = 100_000
_FEWEST_SHOWINGS = 400
_CHUNK = 4096


def train(base: Normalizer, draft: Path, corrections: Sequence[Correction], rehearsed: Sequence[str]) -> None:
    """Write the changed G and centroids into `draft`. Its ONNX files are then out of date."""
    shape = base.coder.encoder.shape
    lessons, meanings = _own_answers(base, rehearsed)
    taught = _taught(corrections)
    if shape.composes:
        meanings |= _own_answers(base, list(taught.titles))[1]
    with torch.random.fork_rng([]), TemporaryDirectory() as work:
        torch.manual_seed(0)
        student = Student.read(base.folder.path, shape)
        settings = _SETTINGS.model_copy(update={"scale": base.coder.calibration.scale})
        start, wanted = unit(base.coder.centroids.vectors), meanings if shape.composes else {}
        centroids = fit(student, start, lessons + taught, wanted, 1, settings, 0, Path(work))
    student.write(draft)
    write_centroids(draft, centroids)


def _own_answers(base: Normalizer, titles: Sequence[str]) -> tuple[Lessons, dict[str, Floats]]:
    """Lessons that teach what `base` already thinks of clean titles, and its vectors for their meanings."""
    centroids, parts, meanings = unit(base.coder.centroids.vectors), [], {}
    for start in range(0, len(titles), _CHUNK):
        chunk = titles[start : start + _CHUNK]
        encoding = base.coder.encoder(chunk, True)
        assert encoding.meaning is not None
        logits = torch.tensor(encoding.occupation @ centroids.T) * base.coder.calibration.scale
        shares, occupations = logits.softmax(1).topk(LABELS)
        parts.append(_lessons(chunk, occupations.numpy(), shares.numpy(), encoding.kinds))
        meanings |= dict(zip(chunk, encoding.meaning, strict=True))
    return sum(parts[1:], parts[0]), meanings


def _taught(corrections: Sequence[Correction]) -> Lessons:
    total = np.clip(len(corrections) * _SHOWINGS, _FEWEST_SHOWINGS, _MOST_SHOWINGS)
    shown = [corrections[number % len(corrections)] for number in range(total)]
    noise = Noise(0)
    occupations, shares = np.zeros((total, LABELS), np.int64), np.zeros((total, LABELS), np.float32)
    occupations[:, 0], shares[:, 0] = [each.occupation for each in shown], 1
    kinds = np.eye(len(KINDS), dtype=np.float32)[[KINDS.index("job")] * total]
    return _lessons([noise(each.title).lower() for each in shown], occupations, shares, kinds)


def _lessons(titles: Sequence[str], occupations: Ints, shares: Floats, kinds: Floats) -> Lessons:
    count = len(titles)
    return Lessons(np.array(titles, object), occupations, shares, kinds, np.zeros(count, int), np.ones(count))
