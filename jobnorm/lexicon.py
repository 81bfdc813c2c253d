"""The known words, and the way from an unknown word to the known words that it may stand for."""

import json
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jobnorm.arrays import Floats, Ints, places_in_runs

GUESSES = 3

_LONGEST = 22
_SHORTEST = 3
_MULTIPLIERS = np.cumprod(np.full(_LONGEST + 1, 0x9E3779B97F4A7C15, np.uint64))
_STRETCHED = re.compile(r"([a-z])\1\1+")
_WHOLE, _CUT_SHORT = _LONGEST, _LONGEST + 1  # Beside 0 to _LONGEST - 1, the place of a deleted letter.
_COMMON = 30  # A word must occur this often to be guessed from its start.

# A guess scores the log of the word's count, less its edit's cost. "No guess" takes part with a fixed
# score, which falls with the word's length, because long words are seldom alike by chance.
_LEFT_OUT, _SWAPPED, _ADDED, _REPLACED, _CUT_OFF, _TWO_EDITS = 0.0, 0.0, 1.0, 2.0, 2.5, 6.0
_NO_GUESS = np.array([0, 0, 0, 4.0, 2.0, 0.5, -1.0, -2.0, -3.0] + [-4.0] * (_LONGEST - 8))


class _Keys(NamedTuple):
    """Hashes of words as they are, and with one letter deleted."""

    hashes: NDArray[np.uint64]
    words: Ints
    places: Ints


def letters_of(words: Sequence[str], width: int) -> NDArray[np.uint8]:
    """Words as rows of ASCII codes, cut or zero-padded to `width`."""
    return np.array(words, dtype=f"S{width}").view(np.uint8).reshape(len(words), width)


class Lexicon:
    """Known words in table order. Row 0 is the edge of a title, written as the empty word."""

    def __init__(self, counts: dict[str, int]) -> None:
        self.counts = {"": 1} | counts
        self.rows = {word: row for row, word in enumerate(self.counts)}
        self._log_counts = np.log(np.array(list(self.counts.values()), np.float64))

    def __len__(self) -> int:
        return len(self.rows)

    def guess(self, words: Sequence[str]) -> tuple[Ints, Floats]:
        """Per word, the rows of up to GUESSES near-spelled known words, and weights that sum to under 1.

        Two words are near when deleting at most one letter from each makes them equal.
        """
        letters = letters_of([_STRETCHED.sub(r"\1\1", word) for word in words], _LONGEST)
        asked, known, costs = self._pairs(letters)
        odds = np.exp(self._log_counts[known] - costs)

        order = np.lexsort((known, -odds, asked))
        _, firsts = np.unique((asked * len(self) + known)[order], return_index=True)
        order = order[np.sort(firsts)]  # Each pair once, by its cheapest edit; best first within a word.
        ranks = places_in_runs(np.bincount(asked[order]))
        order, ranks = order[ranks < GUESSES], ranks[ranks < GUESSES]

        rows, weights = np.zeros((len(words), GUESSES), np.int64), np.zeros((len(words), GUESSES))
        rows[asked[order], ranks], weights[asked[order], ranks] = known[order], odds[order]
        total = weights.sum(1) + np.exp(_NO_GUESS[(letters > 0).sum(1)])
        return rows, (weights / total[:, None]).astype(np.float32)

    def unfuse(self, word: str) -> tuple[str, str] | None:
        """The likeliest two known words that were typed as this one, if any."""
        count, best, parts = self.counts.get, 2000, None
        for cut in range(2, min(len(word) - 1, _LONGEST)):
            if (first := count(word[:cut])) and (second := count(word[cut:])):
                shorter = min(cut, len(word) - cut)
                score = first * second // (1 if shorter > 3 else 30 if shorter == 3 else 1000)
                if score > best and len(word) > 5:
                    best, parts = score, (word[:cut], word[cut:])
        return parts

    def _pairs(self, letters: NDArray[np.uint8]) -> tuple[Ints, Ints, Floats]:
        """Every (asked word, known word, cost of the edit) whose keys meet."""
        index, keys = self._index, _keys_of(letters)
        by_hash = keys.hashes.argsort()  # Searching in order keeps the index in the cache.
        hashes = keys.hashes[by_hash]
        starts = index.hashes.searchsorted(hashes)
        hits = index.hashes.searchsorted(hashes, "right") - starts
        mine, theirs = by_hash.repeat(hits), starts.repeat(hits) + places_in_runs(hits)
        asked, known = keys.words[mine], index.words[theirs]
        here, there = keys.places[mine], index.places[theirs]

        same_letter = letters[asked, here % _LONGEST] == self._letters[known, there % _LONGEST]
        costs = np.where(here == there, _REPLACED, _TWO_EDITS)
        costs[same_letter & (abs(here - there) == 1)] = _SWAPPED
        costs[there == _WHOLE] = _ADDED
        costs[here == _WHOLE] = _LEFT_OUT
        costs[there == _CUT_SHORT] = _CUT_OFF
        possible = (there != _CUT_SHORT) | (here == _WHOLE)
        return asked[possible], known[possible], costs[possible]

    @cached_property
    def _letters(self) -> NDArray[np.uint8]:
        return letters_of(list(self.rows), _LONGEST)

    @cached_property
    def _index(self) -> _Keys:
        keys = _keys_of(self._letters)
        common = np.flatnonzero(self._log_counts >= np.log(_COMMON))
        letters = self._letters[common]
        words, ends = np.nonzero((letters[:, 2:] > 0) & (np.arange(_LONGEST - 2) >= _SHORTEST))
        starts = (letters * _MULTIPLIERS[1:]).cumsum(1)[words, ends]
        hashes = np.concatenate([keys.hashes, starts])
        order = hashes.argsort()
        return _Keys(
            hashes[order],
            np.concatenate([keys.words, common[words]])[order].astype(np.int32),
            np.concatenate([keys.places, np.full(len(words), _CUT_SHORT)])[order].astype(np.int8),
        )


def _keys_of(letters: NDArray[np.uint8]) -> _Keys:
    terms = letters * _MULTIPLIERS[1:]
    through = terms.cumsum(1)
    shifted = (letters * _MULTIPLIERS[:-1]).cumsum(1)  # The same sums, were each letter one place earlier.
    hashes = np.concatenate([through - terms + shifted[:, -1:] - shifted, through[:, -1:]], axis=1)
    wanted = np.concatenate([letters, letters[:, :1]], axis=1) > 0
    words, places = np.nonzero(wanted & (letters[:, _SHORTEST - 1, None] > 0))
    return _Keys(hashes[words, places], words, places)


def read_lexicon(path: Path) -> Lexicon:
    return Lexicon(json.loads(path.read_bytes()))
