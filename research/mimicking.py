"""The methods of Ha et al. 2020, each trained on a corpus and returned as a map from tokens to vectors."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import torch

from jobnorm.arrays import Floats, unit
from research import spaces
from research.budget import Mimicking
from research.run import Run
from research.spaces import SIZE, Space, Subwords
from research.spellers import Speller
from training.checkpoint import Checkpoint
from training.corpus import CORPUS, token_text
from training.mimic import mimic
from training.recipe import Mimic
from training.skipgram import SkipGram
from training.stages import console

Embed = Callable[[Sequence[str]], Floats]  # Unit vectors, or zeros where a method has none.

_WEIGHTS = "weights.pt"


class Trained(SkipGram):
    """Takes the shared W in place of training it again for each one-pass method."""

    def __init__(self, corpus: Path, settings: Mimic, seed: int, shared: Space) -> None:
        super().__init__(corpus, SIZE, settings, seed)
        self._shared = shared

    def train(self) -> None:
        self.vectors[:] = self._shared.look_up(self._shared.rows(self.tokens))


def train_methods(run: Run, corpus: Path, settings: Mimicking) -> tuple[Space, dict[str, Embed]]:
    """W, and every method by name. G mimics a centred W, so W and FastText are centred too."""
    shared = spaces.skipgram(run, corpus, settings)
    table, subwords = Space.read(shared), Subwords(spaces.fasttext(run, corpus, settings))
    centred = Space(table.tokens, unit(table.vectors - table.vectors.mean(0)), table.contexts)
    methods: dict[str, Embed] = {
        "W": lambda tokens: centred.look_up(centred.rows(tokens)),
        "FastText": lambda tokens: unit(subwords(tokens) - subwords.space.vectors.mean(0)),
    }
    forms: list[tuple[str, int | None, dict[str, float]]] = [
        ("Mimick", settings.mimick_size, {"epochs": settings.mimick_epochs}),
        ("GWR", None, {"rate": settings.gwr_rate}),
    ]
    for name, size, own in forms:
        rounds = settings.mimic.model_copy(update=own)
        for label, plan, start in [(name, in_one_pass(rounds), shared), (f"{name} + IM", rounds, None)]:
            arguments = corpus, start, plan, size, run.budget.bfloat16, run.seed
            stage = run.stages.run(label.lower().replace(" + ", "-"), _train_speller, *arguments)
            speller = Speller(size, run.budget.bfloat16)
            speller.load_state_dict(torch.load(stage / _WEIGHTS, weights_only=True))
            methods[label] = partial(_spell, speller)
    return table, methods


def in_one_pass(plan: Mimic) -> Mimic:
    epochs = {"epochs": plan.rounds * plan.epochs, "skipgram_epochs": plan.rounds * plan.skipgram_epochs}
    return plan.model_copy(update={"rounds": 1, **epochs})


def _train_speller(
    out: Path, corpus: Path, shared: Path | None, plan: Mimic, size: int | None, bfloat16: bool, seed: int
) -> None:
    torch.manual_seed(seed)
    speller, text = Speller(size, bfloat16), corpus / CORPUS
    table = Trained(text, plan, seed, Space.read(shared)) if shared else SkipGram(text, SIZE, plan, seed)
    checkpoint = Checkpoint(out / "checkpoint.pt", speller, table)
    for done in mimic(speller, table, plan, seed, checkpoint.step):
        console.print(f"Round {done.number}: distance {done.distance:.3f}, movement {done.movement:.3f}")
        checkpoint.reached(done.number, force=True)
    torch.save(speller.state_dict(), out / _WEIGHTS)


def _spell(speller: Speller, tokens: Sequence[str]) -> Floats:
    return speller.predict([token_text(token) for token in tokens])[0]
