"""How HiCE learns: by episodes on a large corpus, then by MAML towards a small one."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from jobnorm.arrays import Floats
from training.checkpoint import Checkpoint, set_rates
from training.stages import progress

Episodes = Callable[[np.random.Generator], Tensor]  # Draws a batch of episodes and returns their loss.

_INNER_STEPS = 4


def train_on_episodes(
    model: nn.Module, episodes: Episodes, steps: int, rate: float, seed: int, work: Path | None = None
) -> None:
    """With `work`, a killed run resumes. On a small corpus, this is the paper's plain fine-tuning."""
    optimizer = torch.optim.AdamW(model.parameters(), rate, fused=True)
    checkpoint = Checkpoint(work / "checkpoint.pt", model, optimizer) if work else None
    for step in progress(range(checkpoint.step if checkpoint else 0, steps), "Episodes"):
        _descend(model, episodes(np.random.default_rng([seed, step])))
        set_rates(optimizer, step, steps)
        optimizer.step()
        if checkpoint:
            checkpoint.reached(step + 1)


def adapt_by_maml(
    model: nn.Module, source: Episodes, target: Episodes, steps: int, rate: float, seed: int
) -> None:
    """First-order MAML: step on the source, and apply the target's gradient there to the first weights."""
    random, weights = np.random.default_rng(seed), list(model.parameters())
    inner, outer = (torch.optim.Adam(weights, rate, fused=True) for _ in range(2))
    for _ in progress(range(steps), "MAML"):
        before = [weight.detach().clone() for weight in weights]
        for _ in range(_INNER_STEPS):
            _descend(model, source(random))
            inner.step()
        _descend(model, target(random))
        for weight, value in zip(weights, before, strict=True):
            weight.data.copy_(value)
        outer.step()


def fit_a_la_carte(additive: Floats, wanted: Floats) -> Floats:
    """A baseline (Khodak et al. 2018): the matrix that best turns means of context vectors into targets."""
    matrix: Floats = np.linalg.lstsq(additive, wanted)[0]
    return matrix


def _descend(model: nn.Module, loss: Tensor) -> None:
    model.zero_grad()
    torch.autograd.backward(loss)
    nn.utils.clip_grad_norm_(model.parameters(), 1)
