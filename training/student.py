"""G with its table of known words, in the form that training changes."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from jobnorm.arrays import Floats, unit
from jobnorm.encoder import TABLE, WEIGHTS, WORDS
from jobnorm.folder import write_json
from jobnorm.lexicon import Lexicon, letters_of, read_lexicon
from jobnorm.network import Network
from jobnorm.shape import KINDS, Shape
from jobnorm.tokens import Tokenizer
from jobnorm.torch_runner import load_network
from training.storing import load_table, store_table, store_weights

_LOWER_CASE = np.frombuffer(bytes(range(128)).lower(), np.uint8)
_CHUNK = 2048


class Student(nn.Module):
    """A known word's vector is its own row, plus a shared linear map of fixed `features` if there are any.

    Through the map, a word that few labelled titles hold still moves with the words that are like it.
    """

    def __init__(
        self, network: Network, lexicon: Lexicon, table: Floats | None = None, features: Floats | None = None
    ) -> None:
        super().__init__()
        size = network.shape.word_size
        self.network, self.tokenizer = network, Tokenizer(lexicon, network.shape)
        rows = torch.zeros(len(lexicon), size) if table is None else torch.tensor(table)
        self.table = nn.Parameter(rows)
        self.features = None if features is None else nn.Buffer(torch.tensor(features), persistent=False)
        self.lift = None if features is None else nn.Linear(features.shape[1], size, bias=False)
        if self.lift is not None and table is not None:
            nn.init.zeros_(self.lift.weight)

    @classmethod
    def read(cls, folder: Path, shape: Shape, features: Floats | None = None) -> "Student":
        table = load_table(folder / TABLE)
        network = load_network(folder / WEIGHTS, shape)
        return cls(network, read_lexicon(folder / WORDS), table, features)

    @torch.no_grad()
    def write(self, folder: Path) -> None:
        table = self._look_up(torch.arange(len(self.table), device=self.table.device)).cpu().numpy()
        store_table(table, folder / TABLE)
        store_weights(self.network, folder / WEIGHTS)
        write_json(folder / WORDS, self.tokenizer.lexicon.counts)

    @torch.no_grad()
    def spell_table(self) -> None:
        """Set each known word's own row to what the CNN makes of its letters."""
        letters = letters_of(list(self.tokenizer.lexicon.rows), self.network.shape.letters)
        blocks = torch.split(torch.as_tensor(letters, device=self.table.device).long(), _CHUNK)
        self.table[1:] = torch.cat([self.network.spell(block) for block in blocks])[1:]

    def forward(self, titles: Sequence[str]) -> Tensor:
        """Pool clean titles. A word in capitals is in no table, so it is read by its spelling alone."""
        tokens = self.tokenizer(titles)
        rows, spots = np.unique(np.concatenate([tokens.known, tokens.guesses.ravel()]), return_inverse=True)
        device = self.table.device
        vectors, numbers = (
            self._look_up(torch.as_tensor(rows, device=device)),
            torch.as_tensor(spots).to(device),
        )
        known = F.embedding(numbers[: len(tokens.known)], vectors)
        guesses = F.embedding(numbers[len(tokens.known) :].view(tokens.guesses.shape), vectors)
        guessed = (guesses * torch.as_tensor(tokens.weights, device=device)[:, :, None]).sum(1)
        pooled: Tensor = self.network(replace(tokens, letters=_LOWER_CASE[tokens.letters]), known, guessed)
        return pooled

    def place(self, pooled: Tensor) -> tuple[Tensor, Tensor]:
        """Each title's vector among the occupations, and its logits over KINDS."""
        if not self.network.shape.composes:
            return pooled, pooled.new_zeros(len(pooled), len(KINDS))
        placed = self.network.occupation(pooled)
        return placed[:, : -len(KINDS)], placed[:, -len(KINDS) :]

    @torch.no_grad()
    def predict(self, titles: Sequence[str], raw: bool = False) -> tuple[Floats, Floats]:
        """Occupation vectors, of unit length unless `raw`, and the probabilities of KINDS."""
        chunks = [self.place(self(titles[at : at + _CHUNK])) for at in range(0, len(titles), _CHUNK)]
        vectors = torch.cat([vectors for vectors, _ in chunks]).cpu().numpy()
        kinds = torch.cat([logits for _, logits in chunks]).softmax(1).cpu().numpy()
        return vectors if raw else unit(vectors), kinds

    def _look_up(self, rows: Tensor) -> Tensor:
        vectors = F.embedding(rows, self.table, sparse=True)
        if self.lift is not None and self.features is not None:
            vectors = vectors + self.lift(self.features[rows])
        return vectors
