"""W and FastText, each trained once for all the epochs of a budget and shared by the tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from gensim.models import FastText

from jobnorm.arrays import Floats, Ints
from research.budget import Mimicking
from research.run import Run
from training.corpus import CORPUS
from training.recipe import Mimic
from training.skipgram import SkipGram

SIZE = 100

_TOKENS, _STATE, _FASTTEXT = "tokens.txt", "state.pt", "fasttext.model"


@dataclass(frozen=True)
class Space:
    """A trained SkipGram table, most frequent token first."""

    tokens: list[str]
    vectors: Floats
    contexts: Floats  # The output vectors, which more training needs.

    @classmethod
    def read(cls, stage: Path) -> "Space":
        vectors, contexts = torch.load(stage / _STATE, weights_only=True)
        return cls((stage / _TOKENS).read_text().split(), vectors.numpy(), contexts.numpy())

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {token: number for number, token in enumerate(self.tokens)}

    def rows(self, tokens: Sequence[str]) -> Ints:
        """-1 for an unknown token."""
        return np.array([self.numbers.get(token, -1) for token in tokens], np.int64)

    def look_up(self, rows: Ints) -> Floats:
        """Zeros for an unknown token."""
        vectors: Floats = self.vectors[rows] * (rows >= 0)[..., None]
        return vectors


class Subwords:
    """FastText, which has a vector for any spelling."""

    def __init__(self, stage: Path) -> None:
        model = FastText.load(str(stage / _FASTTEXT), mmap="r")
        self._vectors = model.wv
        self.space = Space(model.wv.index_to_key, model.wv.vectors, np.asarray(model.syn1neg))

    def __call__(self, tokens: Sequence[str]) -> Floats:
        return np.array([self._vectors[token] for token in tokens], np.float32)


def skipgram(run: Run, corpus: Path, settings: Mimicking) -> Path:
    return run.stages.run("skipgram", _train_skipgram, corpus, _in_one_round(settings.mimic), run.seed)


def fasttext(run: Run, corpus: Path, settings: Mimicking) -> Path:
    arguments = corpus, _in_one_round(settings.mimic), settings.buckets, run.seed
    return run.stages.run("fasttext", _train_fasttext, *arguments)


def _in_one_round(mimic: Mimic) -> Mimic:
    """Without G's settings, so that a change to those retrains neither table."""
    kept = mimic.model_dump(include={"window", "min_count", "workers"})
    return Mimic(rounds=1, skipgram_epochs=mimic.rounds * mimic.skipgram_epochs, **kept)


def _train_skipgram(out: Path, corpus: Path, settings: Mimic, seed: int) -> None:
    table = SkipGram(corpus / CORPUS, SIZE, settings, seed)
    table.train()
    torch.save(table.state_dict(), out / _STATE)
    (out / _TOKENS).write_text("\n".join(table.tokens))


def _train_fasttext(out: Path, corpus: Path, settings: Mimic, buckets: int, seed: int) -> None:
    FastText(
        corpus_file=str(corpus / CORPUS),
        sg=1,
        vector_size=SIZE,
        min_n=2,
        max_n=5,
        bucket=buckets,
        epochs=settings.skipgram_epochs,
        window=settings.window,
        min_count=settings.min_count,
        workers=settings.workers,
        seed=seed,
    ).save(str(out / _FASTTEXT))
