"""Train G on corrections, while it rehearses its own answers for other titles so that those stay put."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from torch import Tensor

from jobnorm import Normalizer
from jobnorm.arrays import Floats, Ints, unit
from jobnorm.centroids import write_centroids
from jobnorm.shape import KINDS
from training.averages import vectors_of
from training.corrections import Correction
from training.lessons import LABELS, Lessons
from training.noise import Noise
from training.recipe import Refine
from training.refine import fit
from training.student import Student

# Noise is added beforehand, so that the model answers the very text that it then rehearses.
_SETTINGS = Refine(batch=256, rate=2e-5, table_rate=2e-2, decay=0, dropout=0, noise=0, meaning_weight=4)
_BUDGET = 1800  # Showings that contradict the model, for each pass over the rehearsed titles.
_FEWEST_SHOWINGS, _MOST_SHOWINGS, _MOST_REHEARSALS = 2, 48, 4
_SIMILAR, _MOST_SUPPORT = 0.7, 4
_CHUNK = 4096


def train(base: Normalizer, draft: Path, corrections: Sequence[Correction], rehearsed: Sequence[str]) -> None:
    """Write the changed G and centroids into `draft`. Its ONNX files are then out of date."""
    shape = base.coder.encoder.shape
    lessons, meanings = _own_answers(base, rehearsed)
    times, rehearsals = _showings(base, corrections)
    lessons, taught = replace(lessons, weights=lessons.weights * rehearsals), _taught(corrections, times)
    if shape.composes:
        meanings |= _own_answers(base, list(taught.titles))[1]
    with torch.random.fork_rng([]), TemporaryDirectory() as work:
        torch.manual_seed(0)
        student = Student.read(base.folder.path, shape)
        _move_only(student, [each.title for each in corrections])
        settings = _SETTINGS.model_copy(update={"scale": base.coder.calibration.scale})
        start, wanted = unit(base.coder.centroids.vectors), meanings if shape.composes else {}
        centroids = fit(student, start, lessons + taught, wanted, 1, settings, 0, Path(work))
    student.write(draft)
    write_centroids(draft, centroids)


def _own_answers(base: Normalizer, titles: Sequence[str]) -> tuple[Lessons, dict[str, Floats]]:
    """Lessons that teach what `base` already thinks of clean titles, and its vectors for their meanings."""
    centroids, parts, meanings = unit(base.coder.centroids.vectors), [], dict[str, Floats]()
    random = torch.Generator().manual_seed(0)
    for start in range(0, len(titles), _CHUNK):
        chunk = titles[start : start + _CHUNK]
        encoding = base.coder.encoder(chunk, True)
        assert encoding.meaning is not None
        logits = torch.tensor(encoding.occupation @ centroids.T) * base.coder.calibration.scale
        chances = logits.softmax(1)
        shares, occupations = chances.topk(LABELS)
        # The last label is drawn from all that remain, so that rehearsal does not make the model surer.
        rest = chances.scatter(1, occupations[:, :-1], 0)
        shares[:, -1], occupations[:, -1] = rest.sum(1), rest.multinomial(1, generator=random)[:, 0]
        parts.append(_lessons(chunk, occupations.numpy(), shares.numpy(), encoding.kinds))
        meanings |= dict(zip(chunk, encoding.meaning, strict=True))
    return sum(parts[1:], parts[0]), meanings


def _showings(base: Normalizer, corrections: Sequence[Correction]) -> tuple[Ints, float]:
    """How often to show each correction, and each rehearsed title.

    Other titles are disturbed as often as the model is contradicted, so those showings share a budget. A
    correction that no similar one supports may be a slip, and gets a smaller part.
    """
    titles, wanted = [each.title for each in corrections], np.array([each.occupation for each in corrections])
    starts = range(0, len(titles), _CHUNK)
    answers = np.concatenate(
        [base.coder(titles[at : at + _CHUNK]).ranking.occupations[:, 0] for at in starts]
    )
    wrong, vectors, parts = answers != wanted, vectors_of(base.coder, titles), np.zeros(len(titles))
    for occupation in set(wanted[wrong].tolist()):
        rows = np.flatnonzero(wrong & (wanted == occupation))
        similar = (vectors[rows] @ vectors[rows[:_CHUNK]].T > _SIMILAR).sum(1)
        parts[rows] = similar.clip(1, _MOST_SUPPORT)
    times = np.rint(parts * _BUDGET / max(parts.sum(), 1)).clip(_FEWEST_SHOWINGS, _MOST_SHOWINGS)
    return times.astype(int), float(np.clip(times[wrong].sum() / _BUDGET, 1, _MOST_REHEARSALS))


def _taught(corrections: Sequence[Correction], times: Ints) -> Lessons:
    """Noisy copies of the corrections."""
    shown = [corrections[number] for number in np.arange(len(corrections)).repeat(times).tolist()]
    total = len(shown)
    noise = Noise(0)
    occupations, shares = np.zeros((total, LABELS), np.int64), np.zeros((total, LABELS), np.float32)
    occupations[:, 0], shares[:, 0] = [each.occupation for each in shown], 1
    kinds = np.eye(len(KINDS), dtype=np.float32)[[KINDS.index("job")] * total]
    return _lessons([noise(each.title).lower() for each in shown], occupations, shares, kinds)


def _lessons(titles: Sequence[str], occupations: Ints, shares: Floats, kinds: Floats) -> Lessons:
    count = len(titles)
    return Lessons(np.array(titles, object), occupations, shares, kinds, np.zeros(count, int), np.ones(count))


def _move_only(student: Student, titles: Sequence[str]) -> None:
    """Hold still the words that are not in `titles`. Adam would make a full step of their least gradient."""
    rows, free = student.tokenizer.lexicon.rows, torch.zeros(len(student.table), 1)
    free[[rows[word] for title in titles for word in title.split() if word in rows]] = 1

    def masked(gradient: Tensor) -> Tensor:
        gradient = gradient.coalesce()
        gradient.values().mul_(free[gradient.indices()[0]])
        return gradient

    student.table.register_hook(masked)  # type: ignore[no-untyped-call]
