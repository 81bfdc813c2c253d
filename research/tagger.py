"""A BiLSTM-CRF over frozen word vectors."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torchcrf import CRF  # type: ignore[import-untyped]

from research.spaces import SIZE

_DROPOUT = 0.25


class Tagger(nn.Module):
    """Words come as numbers: first the `symbols`, whose vectors it learns, then a table's rows."""

    def __init__(self, symbols: int, tags: int, size: int) -> None:
        super().__init__()
        self.symbols = nn.Parameter(torch.randn(symbols, SIZE))
        self.lstm = nn.LSTM(SIZE, size, bidirectional=True)
        self.dropout, self.out, self.crf = nn.Dropout(_DROPOUT), nn.Linear(2 * size, tags), CRF(tags)

    def forward(self, sentences: Sequence[Tensor], table: Tensor) -> tuple[Tensor, Tensor]:
        """Scores [words, sentences, tags], and which of them are not padding."""
        numbers = nn.utils.rnn.pad_sequence(list(sentences), padding_value=-1)
        present, rows = numbers >= 0, numbers - len(self.symbols)
        learned = self.symbols[numbers.clamp(0, len(self.symbols) - 1)]
        vectors = torch.where(rows[..., None] < 0, learned, table[rows.clamp(min=0)])
        lengths = present.sum(0)
        packed = nn.utils.rnn.pack_padded_sequence(self.dropout(vectors), lengths, enforce_sorted=False)
        states, _ = nn.utils.rnn.pad_packed_sequence(self.lstm(packed)[0])
        return self.out(self.dropout(states)), present

    def loss(self, sentences: Sequence[Tensor], tags: Sequence[Tensor], table: Tensor) -> Tensor:
        scores, present = self(sentences, table)
        likelihood: Tensor = self.crf(scores, nn.utils.rnn.pad_sequence(list(tags)), present, "token_mean")
        return -likelihood

    @torch.no_grad()
    def tag(self, sentences: Sequence[Tensor], table: Tensor) -> list[list[int]]:
        tags: list[list[int]] = self.crf.decode(*self.eval()(sentences, table))
        return tags
