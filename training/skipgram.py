"""W, the SkipGram table, as gensim trains it."""

from pathlib import Path

import numpy as np
import torch
from gensim.models import Word2Vec

from jobnorm.arrays import Floats, unit
from jobnorm.errors import JobnormError
from training.recipe import Mimic


class SkipGram:
    def __init__(self, corpus: Path, size: int, settings: Mimic, seed: int) -> None:
        self._corpus, self._epochs = str(corpus), settings.skipgram_epochs
        self._model = Word2Vec(
            sg=1,
            vector_size=size,
            window=settings.window,
            min_count=settings.min_count,
            workers=settings.workers,
            seed=seed,
        )
        self._model.build_vocab(corpus_file=self._corpus)
        self.tokens: list[str] = self._model.wv.index_to_key
        if not self.tokens:
            raise JobnormError(f"No word occurs {settings.min_count} times: lower mimic.min_count.")

    @property
    def vectors(self) -> Floats:
        vectors: Floats = self._model.wv.vectors
        return vectors

    def train(self) -> None:
        """Train one round's epochs. The rate falls from its start anew in each round."""
        words = self._model.corpus_total_words
        self._model.train(corpus_file=self._corpus, total_words=words, epochs=self._epochs)

    def targets(self) -> Floats:
        """W centred and at unit length, so that neither its common direction nor frequency dominates."""
        return unit(self.vectors - self.vectors.mean(0))

    def restart(self, targets: Floats) -> None:
        """Overwrite W with vectors on the scale of `targets()`. The context vectors stay as they are."""
        centre = self.vectors.mean(0)
        self.vectors[:] = targets * np.linalg.norm(self.vectors - centre, axis=1, keepdims=True) + centre

    def state_dict(self) -> list[torch.Tensor]:
        return [torch.from_numpy(self.vectors), torch.from_numpy(self._model.syn1neg)]

    def load_state_dict(self, state: list[torch.Tensor]) -> None:
        self.vectors[:], self._model.syn1neg[:] = (array.numpy() for array in state)
