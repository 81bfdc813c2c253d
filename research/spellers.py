"""G in its two published forms: GWR, which is the product's character CNN, and Mimick."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from jobnorm.lexicon import Lexicon
from jobnorm.network import Network
from training.recipe import read_recipe
from training.student import Student

SHAPE = read_recipe("paper").shape

_LETTER_SIZE = 20


class Mimick(nn.Module):
    """Letters to a word vector: a BiLSTM, then affine, tanh, affine (Pinter et al. 2017)."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.alphabet = nn.Embedding(128, _LETTER_SIZE)
        # Two LSTMs over padded rows, because packed sequences miss torch's fast kernel for the CPU.
        self.forwards, self.backwards = (nn.LSTM(_LETTER_SIZE, size) for _ in range(2))
        self.out = nn.Sequential(
            nn.Linear(2 * size, 2 * size), nn.Tanh(), nn.Linear(2 * size, SHAPE.word_size)
        )

    def forward(self, letters: Tensor) -> Tensor:  # [words, letters]
        last = (letters > 0).sum(1) - 1
        turned = letters.gather(1, (last[:, None] - torch.arange(letters.shape[1])).clamp(min=0))
        states = [
            lstm(self.alphabet(read.T))[0][last, torch.arange(len(read))]
            for lstm, read in [(self.forwards, letters), (self.backwards, turned)]
        ]
        spelled: Tensor = self.out(torch.cat(states, 1))
        return spelled  # [words, word_size]


class Speller(Student):
    """GWR, or Mimick if it is given a hidden size. It knows no word but by its letters."""

    def __init__(self, mimick_size: int | None, bfloat16: bool) -> None:
        super().__init__(Network(SHAPE), Lexicon({}))
        self._bfloat16 = bfloat16
        if mimick_size:
            self.network.add_module("spell", Mimick(mimick_size))

    def forward(self, titles: Sequence[str]) -> Tensor:
        # Capitals escape the product's rule that reads "woman" and "person" as "man".
        with torch.autocast("cpu", torch.bfloat16, self._bfloat16):
            return super().forward([title.upper() for title in titles]).float()
