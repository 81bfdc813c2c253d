"""Iterative mimicking (Ha et al. 2020): G learns W, W restarts from G, and round again."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional as F

from jobnorm.arrays import Floats
from jobnorm.lexicon import Lexicon
from jobnorm.network import Network
from jobnorm.shape import Shape
from training.checkpoint import Checkpoint, set_rates
from training.corpus import CORPUS, token_text
from training.recipe import Mimic
from training.skipgram import SkipGram
from training.stages import console, progress
from training.student import Student


class Round(NamedTuple):
    number: int
    distance: float  # Mean squared, from G to W.
    movement: float  # Mean squared, from G before the round to G after it.


def run_mimicking(
    out: Path, corpus: Path, shape: Shape, settings: Mimic, seed: int, device: torch.device
) -> None:
    """Write G, and W's word vectors, which refinement starts its table from."""
    torch.manual_seed(seed)
    student = Student(Network(shape), Lexicon({})).to(device)
    skipgram = SkipGram(corpus / CORPUS, shape.occupation_size, settings, seed)
    checkpoint = Checkpoint(out / "checkpoint.pt", student, skipgram)
    for done in mimic(student, skipgram, settings, seed, checkpoint.step):
        console.print(f"Round {done.number}: distance {done.distance:.3f}, movement {done.movement:.3f}")
        checkpoint.reached(settings.rounds if _settled(done, settings) else done.number, force=True)
    student.write(out)
    words = [number for number, token in enumerate(skipgram.tokens) if not token.startswith("#")]
    np.save(out / "skipgram.npy", skipgram.targets()[words])
    (out / "skipgram.json").write_text(json.dumps([skipgram.tokens[number] for number in words]))


def read_word_vectors(stage: Path) -> dict[str, Floats]:
    words = json.loads((stage / "skipgram.json").read_text())
    return dict(zip(words, np.load(stage / "skipgram.npy"), strict=True))


def mimic(student: Student, skipgram: SkipGram, settings: Mimic, seed: int, done: int = 0) -> Iterator[Round]:
    """Run the rounds after the first `done`, until G is near W or stable."""
    if done >= settings.rounds:
        return
    texts = [token_text(token) for token in skipgram.tokens]
    before, _ = student.predict(texts, raw=True)
    for number in range(done + 1, settings.rounds + 1):
        if number > 1 and settings.epochs:
            skipgram.restart(before)
        skipgram.train()
        targets = skipgram.targets()
        _fit(student, texts, targets, settings, np.random.default_rng([seed, number]))
        after, _ = student.predict(texts, raw=True)
        result = Round(number, _distance(after, targets), _distance(after, before))
        yield result
        if _settled(result, settings):
            return
        before = after


def _settled(result: Round, settings: Mimic) -> bool:
    return settings.epochs > 0 and (result.distance < settings.near or result.movement < settings.stable)


def _fit(
    student: Student, texts: list[str], targets: Floats, settings: Mimic, random: np.random.Generator
) -> None:
    network, wanted = student.network, torch.as_tensor(targets, device=student.table.device)
    optimizer = torch.optim.Adam(network.parameters(), settings.rate, fused=True)
    batches = [
        batch
        for _ in range(settings.epochs)
        for batch in np.array_split(random.permutation(len(texts)), -(-len(texts) // settings.batch))
    ]
    for step, batch in enumerate(progress(batches, "Mimicking")):
        pooled = student([texts[number] for number in batch])
        outputs = [student.place(pooled)[0], *([network.meaning(pooled)] if network.shape.composes else [])]
        losses = [F.mse_loss(output, wanted[batch], reduction="sum") / len(batch) for output in outputs]
        student.zero_grad()
        torch.autograd.backward(losses)
        set_rates(optimizer, step, len(batches))
        optimizer.step()


def _distance(these: Floats, those: Floats) -> float:
    return float(((these - those) ** 2).sum(1).mean())
