"""Fine-tune the pretrained transformer on the examples, and have it label the pool for G to learn from."""

from pathlib import Path

import numpy as np
import polars as pl
import torch
from safetensors.torch import load_model, save_model
from torch import Tensor, nn

from jobnorm.shape import KINDS
from training.checkpoint import Checkpoint, set_rates
from training.examples import read_codes, read_examples
from training.lessons import CosineSoftmax, Lessons, defining, mean_vectors
from training.pool import read_pool
from training.recipe import Teacher
from training.stages import progress
from training.transformer import Transformer

_SCALE = 24
_BATCH = 128
_LENGTHS_A_BATCH = 4  # A step adds up this many runs of titles, each of one length.


class Classifier(nn.Module):
    def __init__(self, pretrained: str, occupations: int, device: torch.device) -> None:
        super().__init__()
        self.transformer = Transformer(pretrained, device)
        self.softmax = CosineSoftmax(torch.ones(occupations, self.transformer.size), _SCALE)
        self.kinds = nn.Linear(self.transformer.size, len(KINDS))
        self.to(device)

    def kind_logits(self, vectors: Tensor) -> Tensor:
        logits: Tensor = self.kinds(vectors) * 10
        return logits


def train_teacher(
    out: Path, examples: Path, pretrained: str, settings: Teacher, seed: int, device: torch.device
) -> None:
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    table, count = read_examples(examples).filter(~pl.col("held_out")), len(read_codes(examples))
    teacher = Classifier(pretrained, count, device)
    transformer, anchors = teacher.transformer, defining(table)
    means = mean_vectors(transformer.embed(list(anchors.titles), "Centroids"), anchors, count)
    teacher.softmax.centroids.data = nn.functional.normalize(torch.as_tensor(means, device=device))

    lessons = Lessons.of(table, settings.weights)
    lessons = lessons[lessons.draw(settings.epochs, random)]
    pieces = transformer.split(list(lessons.titles))
    lengths, size = np.array([len(title) for title in pieces]), _BATCH // _LENGTHS_A_BATCH
    by_length = [np.flatnonzero(lengths == length) for length in np.unique(lengths)]
    runs = [same[start : start + size] for same in by_length for start in range(0, len(same), size)]
    steps = np.array_split(random.permutation(len(runs)), max(len(runs) // _LENGTHS_A_BATCH, 1))

    transformer.body.embeddings.requires_grad_(False)
    head = [*teacher.softmax.parameters(), *teacher.kinds.parameters()]
    optimizer = torch.optim.AdamW(
        [{"params": transformer.body.encoder.parameters()}, {"params": head, "lr": 2e-3}],
        lr=settings.rate,
        fused=True,
    )
    checkpoint = Checkpoint(out / "checkpoint.pt", teacher, optimizer)
    teacher.eval()  # Dropout costs a quarter of the time, and one pass does not overfit.
    for step in progress(range(checkpoint.step, len(steps)), "Teacher"):
        for run in (runs[number] for number in steps[step]):
            vectors = transformer(torch.tensor([pieces[number] for number in run], device=device))
            loss = teacher.softmax.loss(vectors, teacher.kind_logits(vectors), lessons[run])
            torch.autograd.backward(loss * len(run) / _BATCH)
        set_rates(optimizer, step, len(steps))
        optimizer.step()
        optimizer.zero_grad()
        checkpoint.reached(step + 1)
    save_model(teacher, str(out / "teacher.safetensors"))


def label_pool(
    out: Path, teacher: Path, examples: Path, pool: Path, pretrained: str, device: torch.device
) -> None:
    """Write the teacher's vector for every title of the pool, and the two heads that read them."""
    classifier = Classifier(pretrained, len(read_codes(examples)), device)
    load_model(classifier, teacher / "teacher.safetensors")
    vectors = classifier.transformer.embed(read_pool(pool)["title"].to_list(), "Labelling")
    with torch.no_grad():
        kinds = classifier.kind_logits(torch.as_tensor(vectors, device=device)).softmax(1).cpu().numpy()
        centroids = _SCALE * nn.functional.normalize(classifier.softmax.centroids).cpu().numpy()
    np.savez(out / "labels.npz", vectors=vectors.astype(np.float16), kinds=kinds, centroids=centroids)
