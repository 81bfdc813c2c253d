"""G, the character CNN that embeds a title. This is its one definition; the CPU runs its ONNX export.

A word is spelled by the CNN, or looked up in a table if it is known. Each word meets its two
neighbours, the words are pooled, and two heads place the title: among the occupations, and by meaning.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from jobnorm.shape import KINDS, Shape
from jobnorm.tokens import PLACES, Tokens


class Spell(nn.Module):
    """Letters to a word vector: convolution, max over the word, highway (Kim et al. 2016)."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.widest = max(width for width, _ in shape.filters)
        size = sum(count for _, count in shape.filters)
        self.alphabet = nn.Embedding(128, shape.letter_size)
        self.filters = nn.ModuleList(
            nn.Linear(width * shape.letter_size, count) for width, count in shape.filters
        )
        self.gate, self.change = nn.Linear(size, size), nn.Linear(size, size)
        self.out = nn.Linear(size, shape.word_size)
        nn.init.constant_(self.gate.bias, -2.0)

    def forward(self, letters: Tensor) -> Tensor:  # [words, letters]
        # The last window is all padding for every word, so that more padding cannot change the maximum.
        padded = F.pad(F.pad(letters, (1, 0), value=1), (0, self.widest))
        starts = torch.arange(letters.shape[1] + 2, device=letters.device)
        features = []
        for convolution in self.filters:
            assert isinstance(convolution, nn.Linear)
            width = convolution.in_features // self.alphabet.embedding_dim
            spans = starts[:, None] + torch.arange(width, device=letters.device)
            windows = self.alphabet(padded[:, spans]).flatten(2)  # [words, starts, width * letter_size]
            features.append(F.linear(windows, convolution.weight).amax(1) + convolution.bias)
        found = torch.cat(features, 1).tanh()  # [words, filters]
        gate = self.gate(found).sigmoid()
        spelled: Tensor = self.out(found + gate * (self.change(found).relu() - found))
        return spelled  # [words, word_size]


class Project(nn.Module):
    """The width-3 convolution over words, taken apart so that each distinct word pays for it once."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.size = shape.context_size
        self.roles = nn.Linear(shape.word_size, 3 * self.size, bias=False)

    def forward(self, words: Tensor) -> Tensor:  # [words, word_size]
        projected: Tensor = self.roles(words).reshape(-1, self.size)
        return projected  # [words * 3, context_size]: as the word before, itself and the word after


class Pool(nn.Module):
    """Words in context to one vector: half of the features by attention, half by their maximum."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.places = nn.Embedding(PLACES, shape.context_size)
        self.attention = nn.Linear(shape.context_size, 1, bias=False)
        nn.init.normal_(self.places.weight, std=0.05)

    def mix(self, projected: Tensor, windows: Tensor, places: Tensor) -> Tensor:
        before, word, after = (F.embedding(windows[..., role] * 3 + role, projected) for role in range(3))
        mixed: Tensor = before + word + after + self.places(places)
        return mixed.relu()  # [..., context_size]

    def reduce(self, mixed: Tensor) -> Tensor:  # [titles, words, context_size]
        shares = self.attention(mixed).transpose(1, 2).softmax(2)  # [titles, 1, words]
        attended, strongest = mixed.chunk(2, 2)
        return torch.cat([(shares @ attended).squeeze(1), strongest.amax(1)], 1)

    def forward(self, projected: Tensor, windows: Tensor, places: Tensor) -> Tensor:
        return self.reduce(self.mix(projected, windows, places))  # [titles, context_size]


class Head(nn.Module):
    """A linear map with a small network beside it."""

    def __init__(self, shape: Shape, size: int) -> None:
        super().__init__()
        pooled_size = shape.context_size or shape.word_size
        self.hidden = nn.Linear(pooled_size, shape.hidden_size)
        self.out = nn.Linear(shape.hidden_size, size)
        self.direct = nn.Linear(pooled_size, size, bias=False)

    def forward(self, pooled: Tensor) -> Tensor:
        placed: Tensor = self.direct(pooled) + self.out(self.hidden(pooled).relu())
        return placed


class Network(nn.Module):
    """Without a composer there are no heads either: the spelled vector is the title's, in both spaces."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.spell = Spell(shape)
        if shape.composes:
            self.project = Project(shape)
            self.pool = Pool(shape)
            self.occupation = Head(shape, shape.occupation_size + len(KINDS))
            self.meaning = Head(shape, shape.meaning_size)
        else:  # With nothing beside it, the CNN hardly learns once its tanh starts saturated.
            nn.init.normal_(self.spell.alphabet.weight, std=0.05)

    def forward(self, tokens: Tokens, known: Tensor, guessed: Tensor) -> Tensor:
        """Pool each title, given the table's vectors for known words and for unknown words' guesses."""
        device = known.device
        letters, windows, places, order = (
            torch.as_tensor(array, device=device).long()
            for array in (tokens.letters, tokens.windows, tokens.places, tokens.order)
        )
        spelled = [self.spell(letters[block, :width]) for block, width in tokens.blocks]
        if spelled:
            guessed = guessed + torch.cat(spelled) * torch.as_tensor(tokens.spelling_shares, device=device)
        words = torch.cat([known, guessed])  # [distinct words, word_size]
        if not self.shape.composes:
            return words[windows[:, 1]][order]
        mixed = self.pool.mix(self.project(words), windows, places)  # [words in titles, context_size]
        groups = mixed.split_with_sizes([count * length for count, length in tokens.groups])
        pooled = [
            self.pool.reduce(group.view(count, length, -1))
            for group, (count, length) in zip(groups, tokens.groups, strict=True)
        ]
        return torch.cat(pooled).index_select(0, order)  # [titles, context_size]
