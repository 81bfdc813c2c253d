"""HiCE (Hu et al. 2019): a vector for a word or a title, from a few of its contexts and its spelling."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from jobnorm.shape import HiceShape

_HIDDEN = -1e4  # The attention logit of padding.


class Block(nn.Module):
    """Self-attention, then a feed-forward layer."""

    def __init__(self, size: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.norms = nn.ModuleList([nn.LayerNorm(size), nn.LayerNorm(size)])
        self.roles, self.mix = nn.Linear(size, 3 * size), nn.Linear(size, size)
        self.hidden, self.out = nn.Linear(size, 2 * size), nn.Linear(2 * size, size)

    def forward(self, items: Tensor, bias: Tensor) -> Tensor:  # [rows, items, size], [rows, items]
        roles = self.roles(self.norms[0](items)).unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        seen = F.scaled_dot_product_attention(roles[0], roles[1], roles[2], bias[:, None, None, :])
        items = items + self.mix(seen.transpose(1, 2).flatten(2))
        changed: Tensor = items + self.out(self.hidden(self.norms[1](items)).relu())
        return changed


class Stack(nn.Module):
    """Blocks, then a weighted mean of the items that are present. The weights start equal."""

    def __init__(self, shape: HiceShape, layers: int) -> None:
        super().__init__()
        self.blocks = nn.ModuleList(Block(shape.size, shape.heads) for _ in range(layers))
        self.worth = nn.Linear(shape.size, 1, bias=False)
        nn.init.zeros_(self.worth.weight)

    def forward(self, items: Tensor, present: Tensor) -> Tensor:  # [rows, items, size], [rows, items]
        bias = (~present).to(items.dtype) * _HIDDEN
        for block in self.blocks:
            items = block(items, bias)
        shares = (self.worth(items).squeeze(2) + bias).softmax(1)
        pooled: Tensor = (shares[:, None, :] @ items).squeeze(1)
        return pooled  # [rows, size]


class Hice(nn.Module):
    def __init__(self, shape: HiceShape) -> None:
        super().__init__()
        self.shape = shape
        self.enter = nn.Linear(shape.word_size, shape.size)
        self.places = nn.Parameter(torch.ones(2 * shape.reach + 1, 1))
        self.encoder = Stack(shape, shape.context_layers)
        self.aggregator = Stack(shape, shape.aggregator_layers)
        self.out = nn.Linear(shape.size + shape.spelling_size, shape.out_size)

    def forward(self, words: Tensor, present: Tensor, slots: Tensor, spelled: Tensor | None = None) -> Tensor:
        """Predict one vector for each target.

        words    [contexts, 2 * reach + 1, word_size]: frozen vectors, with the masked word in the middle
        present  [contexts, 2 * reach + 1]: False for padding
        slots    [targets, K]: which contexts are each target's, padded with -1
        spelled  [targets, spelling_size]: what a character CNN makes of each target
        """
        contexts = self.encoder(self.enter(words) * self.places, present)
        joined = self.aggregator(F.embedding(slots.clamp(min=0), contexts), slots >= 0)
        predicted: Tensor = self.out(joined if spelled is None else torch.cat([joined, spelled], 1))
        return predicted  # [targets, out_size]
