"""Distillation: G goes on training, on the examples and on the pool as teacher and G together label it."""

from pathlib import Path

import numpy as np
import polars as pl
import torch
from safetensors.numpy import load_file

from jobnorm.arrays import Floats, softmax
from jobnorm.centroids import FILE, write_centroids
from jobnorm.shape import Shape
from training.lessons import LABELS, Lessons
from training.meanings import read_meanings
from training.pool import read_pool
from training.recipe import Refine
from training.refine import fit, labelled_lessons
from training.student import Student

_CHUNK = 8192


def run_distillation(
    out: Path,
    refined: Path,
    vocabulary: Path,
    examples: Path,
    pool: Path,
    labelled: Path,
    meanings: Path,
    shape: Shape,
    settings: Refine,
    seed: int,
    device: torch.device,
) -> None:
    student = Student.read(refined, shape, np.load(vocabulary / "features.npy")).to(device)
    centroids = load_file(refined / FILE)["centroids"]
    lessons = labelled_lessons(examples, settings)
    titles = read_pool(pool).with_row_index().filter(~pl.col("title").is_in(list(lessons.titles)))
    if len(titles):
        lessons += _pool_lessons(titles, student, centroids, labelled, settings)
    epochs = settings.distil_epochs
    centroids = fit(student, centroids, lessons, read_meanings(meanings), epochs, settings, seed + 1, out)
    student.write(out)
    write_centroids(out, centroids)


def _pool_lessons(
    pool: pl.DataFrame, student: Student, centroids: Floats, labelled: Path, settings: Refine
) -> Lessons:
    """The two models err on different titles, so their mean is better than either."""
    with np.load(labelled / "labels.npz") as stored:
        rows = pool["index"].to_numpy()
        theirs, their_kinds, their_centroids = (
            stored["vectors"][rows],
            stored["kinds"][rows],
            stored["centroids"],
        )
    ours, our_kinds = student.predict(pool["title"].to_list())
    share, occupations, shares = settings.teacher_share, [], []
    for start in range(0, len(pool), _CHUNK):
        chunk = slice(start, start + _CHUNK)
        chances = share * softmax(theirs[chunk] @ their_centroids.T)
        chances += (1 - share) * softmax(settings.scale * ours[chunk] @ centroids.T)
        best = torch.from_numpy(chances).topk(LABELS)
        occupations.append(best.indices.numpy())
        shares.append((best.values / best.values.sum(1, keepdim=True)).numpy())
    weights = np.minimum(pool["popularity"].to_numpy(), 4)
    return Lessons(
        pool["title"].to_numpy(),
        np.concatenate(occupations),
        np.concatenate(shares),
        share * their_kinds + (1 - share) * our_kinds,
        np.zeros(len(pool), np.int64),
        weights / weights.mean() * settings.weights.get("pool", 1),
    )
