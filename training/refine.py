"""Refinement: train G and the centroids on labelled titles, under noise."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch
from torch import nn
from torch.nn import functional as F

from jobnorm.arrays import Floats
from jobnorm.centroids import write_centroids
from jobnorm.encoder import WORDS
from jobnorm.lexicon import read_lexicon
from jobnorm.shape import Shape
from training.checkpoint import Checkpoint, set_rates
from training.examples import read_codes, read_examples
from training.extras import informal_lessons, made_up_lessons
from training.lessons import CosineSoftmax, Lessons, defining, mean_vectors
from training.meanings import read_meanings
from training.noise import Noise
from training.recipe import Refine
from training.stages import progress
from training.student import Student


def run_refinement(
    out: Path,
    mimicked: Path,
    vocabulary: Path,
    examples: Path,
    meanings: Path,
    shape: Shape,
    settings: Refine,
    seed: int,
    device: torch.device,
) -> None:
    """Give the mimicking G a table, which starts as G's own spelling of each word, and train on labels."""
    torch.manual_seed(seed)
    network, lexicon = Student.read(mimicked, shape).network, read_lexicon(vocabulary / WORDS)
    student = Student(network, lexicon, features=np.load(vocabulary / "features.npy"))
    student.spell_table()
    student.to(device)
    anchors = defining(read_examples(examples))
    means = mean_vectors(student.predict(list(anchors.titles))[0], anchors, len(read_codes(examples)))
    lessons = labelled_lessons(examples, settings)
    centroids = fit(student, means, lessons, read_meanings(meanings), settings.epochs, settings, seed, out)
    student.write(out)
    write_centroids(out, centroids)


def labelled_lessons(examples: Path, settings: Refine) -> Lessons:
    table = read_examples(examples)
    lessons = Lessons.of(table.filter(~pl.col("held_out")) if settings.hold_out else table, settings.weights)
    return lessons + informal_lessons(read_codes(examples), settings.weights.get("informal", 1))


def fit(
    student: Student,
    centroids: Floats,
    lessons: Lessons,
    meanings: Mapping[str, Floats],
    epochs: float,
    settings: Refine,
    seed: int,
    work: Path,
) -> Floats:
    """Train `student` in place, with checkpoints in `work`, and return the moved centroids.

    `meanings` holds the wanted output of G's meaning head, for any of the titles.
    """
    device = student.table.device
    softmax = CosineSoftmax(torch.tensor(centroids), settings.scale).to(device)
    dense = [value for value in student.parameters() if value is not student.table]
    groups: list[dict[str, Any]] = [
        {"params": dense, "weight_decay": settings.decay},
        {"params": softmax.parameters()},
    ]
    optimizers = [
        torch.optim.AdamW(groups, settings.rate, (0.9, 0.98), weight_decay=0, fused=True),
        torch.optim.SparseAdam([student.table], settings.table_rate, (0.5, 0.99), eps=1e-5),
    ]
    checkpoint = Checkpoint(work / "checkpoint.pt", student, softmax, *optimizers)
    noise = Noise(f"{seed} {checkpoint.step}", settings.noise)
    lessons += made_up_lessons(lessons, seed)
    order = lessons.draw(epochs, np.random.default_rng(seed))
    batches = np.array_split(order, max(len(order) // settings.batch, 1))

    for step in progress(range(checkpoint.step, len(batches)), "Refining"):
        batch = lessons[batches[step]]
        pooled = student([noise(title) for title in batch.titles])
        loss = softmax.loss(*student.place(F.dropout(pooled, settings.dropout)), batch)
        if rows := [row for row, title in enumerate(batch.titles) if title in meanings]:
            wanted = torch.as_tensor(np.array([meanings[batch.titles[row]] for row in rows]), device=device)
            found = F.normalize(
                student.network.meaning(pooled.index_select(0, torch.tensor(rows).to(device)))
            )
            loss = loss + settings.meaning_weight * (len(rows) - (found * wanted).sum()) / len(pooled)
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(dense, 2)
        for optimizer in optimizers:
            set_rates(optimizer, step, len(batches))
            optimizer.step()
            optimizer.zero_grad()
        checkpoint.reached(step + 1)
    return F.normalize(softmax.centroids).detach().cpu().numpy()
