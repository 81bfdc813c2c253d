"""The product's HiCE and character CNN, joined to guess a word's vector in W."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from jobnorm.arrays import Floats
from jobnorm.errors import JobnormError
from jobnorm.hice import Hice
from jobnorm.lexicon import letters_of
from jobnorm.network import Spell
from jobnorm.shape import HiceShape, Shape
from research import budget
from research.contexts import PADDING, Text, Word, within
from research.spaces import SIZE, Space
from training.episodes import Episodes

_SPELLING = Shape(word_size=SIZE)
_UNSPELLED = 0.2  # The share of episodes that hide the spelling, since a nonce has none.
_CHUNK = 256


class Guesser(nn.Module):
    def __init__(self, space: Space, settings: budget.Episodes, spells: bool) -> None:
        super().__init__()
        self._space, self._settings = space, settings
        layers = {"context_layers": settings.layers, "aggregator_layers": settings.layers}
        self.hice = Hice(HiceShape(SIZE, SIZE * spells, SIZE, **layers))
        self.spell = Spell(_SPELLING) if spells else None

    def forward(self, words: Sequence[Word]) -> Tensor:
        rows = within(np.concatenate([word.contexts for word in words]), self.hice.shape.reach)
        uses = [len(word.contexts) for word in words]
        slots = nn.utils.rnn.pad_sequence(list(torch.split(torch.arange(len(rows)), uses)), True, -1)
        spellings = [word.spelling.encode("ascii", "replace").decode() for word in words]
        letters = torch.as_tensor(letters_of(spellings, _SPELLING.letters)).long()
        vectors, present = torch.as_tensor(self._space.look_up(rows)), torch.as_tensor(rows != PADDING)
        guessed: Tensor = self.hice(vectors, present, slots, self.spell(letters) if self.spell else None)
        return guessed

    @torch.no_grad()
    def guess(self, words: Sequence[Word]) -> Floats:
        return torch.cat([self(words[at : at + _CHUNK]) for at in range(0, len(words), _CHUNK)]).numpy()

    def episodes(self, text: Text, min_count: int) -> Episodes:
        """Each takes a frequent word of `text` with a few of its contexts, and asks for its vector."""
        if not len(frequent := text.frequent(min_count)):
            raise JobnormError(f"No known word occurs {min_count} times: lower min_count in the budget.")

        def loss(random: np.random.Generator) -> Tensor:
            rows = random.choice(frequent, self._settings.batch)
            words = [
                Word(
                    self._space.tokens[row] if random.random() > _UNSPELLED else "",
                    text.contexts(row, int(random.integers(self._settings.shots)) + 1, random),
                )
                for row in rows
            ]
            return 1 - F.cosine_similarity(self(words), torch.as_tensor(self._space.vectors[rows])).mean()

        return loss
