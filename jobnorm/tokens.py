"""Clean titles as the arrays that G reads. Each distinct word appears once, and no title is padded."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, repeat

import numpy as np

from jobnorm.arrays import Bools, Floats, Ints, places_in_runs
from jobnorm.genders import SAME_WORD, with_one_ending
from jobnorm.lexicon import GUESSES, Lexicon, letters_of
from jobnorm.shape import Shape
from jobnorm.text import BREAK, words_only

PLACES = 96  # Part of the title (3) x last part or not (2) x words before (4) x words after (4).

_END = "\n"
_UNKNOWN, _BREAK, _EDGE = -1, -2, 0
SURE_GUESS = 0.5
_BLOCK = 128


@dataclass(frozen=True)
class Tokens:
    known: Ints  # [known words]: rows of the table. The first is the edge of a title.
    letters: Ints  # [unknown words, letters], shortest first
    guesses: Ints  # [unknown words, GUESSES]: rows of the table
    weights: Floats  # [unknown words, GUESSES]
    windows: Ints  # [words in titles, 3]: the word before, itself and the word after, in known + unknown
    places: Ints  # [words in titles]: below PLACES
    groups: list[tuple[int, int]]  # (titles, words in each): `windows` holds titles in order of length
    order: Ints  # [titles]: where each title stands in that order
    lengths: Ints  # [titles]: words in it
    unknown: Floats  # [titles]: the share of its words that are neither known nor guessed

    @property
    def blocks(self) -> list[tuple[slice, int]]:
        """Runs of unknown words, each with the length of its longest, so that few letters are padding."""
        starts = range(0, len(self.letters), _BLOCK)
        blocks = [slice(start, start + _BLOCK) for start in starts]
        return [(block, int(np.count_nonzero(self.letters[block][-1]))) for block in blocks]

    @property
    def spelling_shares(self) -> Floats:
        """[unknown words, 1]: the CNN's part in each vector, which shrinks as the guesses grow surer."""
        shares: Floats = 1 - 0.75 * self.weights.sum(1, keepdims=True)
        return shares


class Tokenizer:
    def __init__(self, lexicon: Lexicon, shape: Shape) -> None:
        self.lexicon, self.shape = lexicon, shape
        same = {word: lexicon.rows[other] for word, other in SAME_WORD.items() if other in lexicon.rows}
        self._rows = lexicon.rows | same | {_END: _EDGE, BREAK: _BREAK}

    def __call__(self, titles: Sequence[str]) -> Tokens:
        """Turn one or more clean titles into arrays. An empty title reads as the one word "0"."""
        if not self.shape.composes:
            titles = [words_only(title).replace(" ", "_") for title in titles]
        text = f" {_END} ".join([title or "0" for title in titles])
        stream = with_one_ending(f"{_END} {text} {_END}").split(" ")
        rows: Ints = np.fromiter(map(self._rows.get, stream, repeat(_UNKNOWN)), np.int64, len(stream))
        rows, words, guesses, weights = self._read_unknown(stream, rows)

        after_break = (rows == _BREAK).cumsum()[rows != _BREAK]
        rows = rows[rows != _BREAK]
        edges = np.flatnonzero(rows == _EDGE)
        lengths = edges[1:] - edges[:-1] - 1
        by_length = lengths.argsort(kind="stable")
        spots = (edges[by_length] + 1).repeat(lengths[by_length]) + places_in_runs(lengths[by_length])

        # Unknown words hold the numbers past the table, so `unique` leaves them last and in order.
        distinct, numbers = np.unique(rows, return_inverse=True)
        doubts = np.concatenate([np.zeros(len(distinct) - len(words)), 1 - weights.sum(1)])
        width = min(len(words[-1]), self.shape.letters) if words else 1
        return Tokens(
            known=distinct[: len(distinct) - len(words)],
            letters=letters_of(words, width),
            guesses=guesses,
            weights=weights,
            windows=numbers[spots[:, None] + (-1, 0, 1)],
            places=_places(rows == _EDGE, after_break)[spots],
            groups=[(count, length) for length, count in enumerate(np.bincount(lengths).tolist()) if count],
            order=by_length.argsort(),
            lengths=lengths,
            unknown=np.add.reduceat(doubts[numbers], edges[:-1]) / lengths,
        )

    def _read_unknown(self, stream: list[str], rows: Ints) -> tuple[Ints, list[str], Ints, Floats]:
        """Number the unknown words after the table's rows, and put two known words for each fused one."""
        spots = np.flatnonzero(rows == _UNKNOWN)
        if not len(spots):
            return rows, [], np.zeros((0, GUESSES), np.int64), np.zeros((0, GUESSES), np.float32)
        typed = [stream[spot] for spot in spots.tolist()]
        words = sorted(dict.fromkeys(typed), key=len)
        guesses, weights = self.lexicon.guess(words)

        pairs = np.full((len(words), 2), _UNKNOWN)
        for number in np.flatnonzero(weights.sum(1) < SURE_GUESS).tolist():
            if parts := self.lexicon.unfuse(words[number]):
                pairs[number] = [self._rows[part] for part in parts]
        whole = pairs[:, 1] == _UNKNOWN
        pairs[whole, 0] = len(self.lexicon) + np.arange(whole.sum())

        numbers = {word: number for number, word in enumerate(words)}
        pairs = pairs[[numbers[word] for word in typed]]
        rows[spots] = pairs[:, 0]
        fused = pairs[:, 1] != _UNKNOWN
        rows = np.insert(rows, spots[fused] + 1, pairs[fused, 1])
        return rows, list(compress(words, whole.tolist())), guesses[whole], weights[whole]


def _places(is_edge: Bools, breaks_so_far: Ints) -> Ints:
    """Say where each word stands: in which part of its title, and how far from that part's ends."""
    titles = is_edge.cumsum()
    parts = titles + breaks_so_far
    spots = np.arange(len(parts))
    firsts, lasts = parts.searchsorted(parts), parts.searchsorted(parts, "right") - 1
    title_parts = np.minimum(parts - parts[titles.searchsorted(titles)], 2)
    before = np.minimum(spots - firsts - is_edge[firsts], 3)
    is_last = is_edge[np.minimum(lasts + 1, len(parts) - 1)]
    places: Ints = ((title_parts * 2 + is_last) * 4 + before) * 4 + np.minimum(lasts - spots, 3)
    return places
