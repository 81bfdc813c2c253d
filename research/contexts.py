"""A corpus as rows of W, from which the contexts of any word can be cut."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from jobnorm.arrays import Floats, Ints
from research.spaces import Space

REACH = 15  # Words on each side: nonce2vec's window, which is the widest of any method's.
UNKNOWN, PADDING = -1, -2


class Word(NamedTuple):
    """All that a method may see of a word."""

    spelling: str
    contexts: Ints  # [uses, 2 * REACH + 1]: rows of W, with the word itself UNKNOWN wherever it stands


Method = Callable[[Sequence[Word]], Floats]  # Vectors in the space of W.


class Text:
    """Words that W lacks are numbered on from its last row."""

    def __init__(self, lines: Iterable[Sequence[str]], space: Space) -> None:
        self._known = len(space.tokens)
        self.numbers = defaultdict(count(self._known).__next__, space.numbers)
        margin = array("i", [PADDING] * REACH)
        stream = array("i", margin)
        for line in lines:
            stream.extend(map(self.numbers.__getitem__, line))
            stream.extend(margin)
        self._stream = np.array(stream)
        self._spots = self._stream.argsort(kind="stable")
        edges = self._stream[self._spots].searchsorted(np.arange(len(self.numbers) + 1))
        self._starts, self.counts = edges[:-1], np.diff(edges)

    def frequent(self, min_count: int) -> Ints:
        """The rows of W whose words occur that often here."""
        return np.flatnonzero(self.counts[: self._known] >= min_count)

    def contexts(self, number: int, most: int, random: np.random.Generator) -> Ints:
        """Around up to `most` different uses of a word, drawn at random."""
        uses = random.choice(self.counts[number], min(most, self.counts[number]), replace=False)
        spots = self._spots[self._starts[number] + np.sort(uses)]
        rows = self._stream[spots[:, None] + np.arange(-REACH, REACH + 1)]
        return np.where((rows == number) | (rows >= self._known), UNKNOWN, rows)


def within(contexts: Ints, reach: int) -> Ints:
    return contexts[:, REACH - reach : REACH + reach + 1]
