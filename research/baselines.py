"""The baselines of Hu et al. 2019: sums of context vectors, and more SkipGram on the one word."""

from collections.abc import Sequence

import numpy as np
from gensim.parsing.preprocessing import STOPWORDS

from jobnorm.arrays import Floats, Ints
from research.contexts import Method, Text, Word, within
from research.spaces import Space, Subwords
from training.episodes import fit_a_la_carte

_FITTED_USES = 50  # Of each frequent word, for a la carte's matrix.
_WINDOW, _EPOCHS, _RATE, _NEGATIVES = 5, 5, 0.025, 5  # gensim's defaults.
_NONCE_DECAY = 70  # nonce2vec's rate starts at 1, and falls by a factor of e in this many updates.


class Baselines:
    def __init__(self, space: Space, subwords: Subwords, source: Text, min_count: int, seed: int) -> None:
        self._space, self._subwords, self._seed = space, subwords, seed
        self._is_stop = np.array([token in STOPWORDS for token in space.tokens])
        odds = source.counts[: len(space.tokens)] ** 0.75
        self._noise = (odds / odds.sum()).cumsum()

        random, frequent = np.random.default_rng(seed), source.frequent(min_count)
        seen = [Word("", source.contexts(row, _FITTED_USES, random)) for row in frequent]
        self._a_la_carte = fit_a_la_carte(self.additive(seen), space.vectors[frequent])

    def methods(self) -> dict[str, Method]:
        return {
            "word2vec": self.word2vec,
            "FastText": self.fasttext,
            "Additive": self.additive,
            "Additive, no stop words": lambda words: self._means([self._content(word) for word in words]),
            "nonce2vec": self.nonce2vec,
            "a la carte": lambda words: self.additive(words) @ self._a_la_carte,
        }

    def additive(self, words: Sequence[Word]) -> Floats:
        return self._means([word.contexts[word.contexts >= 0] for word in words])

    def word2vec(self, words: Sequence[Word]) -> Floats:
        size = self._space.vectors.shape[1]
        start = np.random.default_rng(self._seed).uniform(-1 / size, 1 / size, (len(words), size))
        return self._continued(start.astype(np.float32), words, self._space.contexts)

    def fasttext(self, words: Sequence[Word]) -> Floats:
        """The n-grams' vector, trained on as word2vec is, then mapped to W by least squares."""
        own = self._subwords.space
        rows = own.rows(self._space.tokens)
        learned = self._continued(
            self._subwords([word.spelling for word in words]), words, own.contexts[rows]
        )
        return learned @ fit_a_la_carte(own.vectors[rows], self._space.vectors)

    def nonce2vec(self, words: Sequence[Word]) -> Floats:
        """Leaving out the stop words stands in for its heavy subsampling."""
        seen = [self._content(word) for word in words]
        sums = np.array([self._space.vectors[rows].sum(0) for rows in seen])
        rates = [np.exp(-np.arange(len(rows)) / _NONCE_DECAY) for rows in seen]
        return self._skipgram(sums, seen, rates, self._space.contexts)

    def _content(self, word: Word) -> Ints:
        rows = word.contexts[word.contexts >= 0]
        content: Ints = rows[~self._is_stop[rows]]
        return content

    def _means(self, seen: Sequence[Ints]) -> Floats:
        return np.array([self._space.vectors[rows].sum(0) / max(len(rows), 1) for rows in seen])

    def _continued(self, start: Floats, words: Sequence[Word], outputs: Floats) -> Floats:
        near = (within(word.contexts, _WINDOW) for word in words)
        seen = [np.tile(rows[rows >= 0], _EPOCHS) for rows in near]
        return self._skipgram(start, seen, [np.linspace(_RATE, 0, len(rows)) for rows in seen], outputs)

    def _skipgram(
        self, start: Floats, seen: Sequence[Ints], rates: Sequence[Floats], outputs: Floats
    ) -> Floats:
        """Train each vector alone on its own context words. gensim cannot hold the output vectors still."""
        random, vectors = np.random.default_rng(self._seed), start.copy()
        lengths = np.array([len(rows) for rows in seen])
        firsts, rows, rate = lengths.cumsum() - lengths, np.concatenate(seen), np.concatenate(rates)
        labels = np.eye(1, 1 + _NEGATIVES)
        for step in range(lengths.max()):
            active = np.flatnonzero(lengths > step)
            noise = self._noise[:-1].searchsorted(random.random((len(active), _NEGATIVES)))
            met = outputs[np.column_stack([rows[firsts[active] + step], noise])]  # [active, 1 + noise, size]
            chances = (1 + np.tanh(np.einsum("wd,wnd->wn", vectors[active], met) / 2)) / 2
            errors = (labels - chances) * rate[firsts[active] + step, None]
            vectors[active] += np.einsum("wn,wnd->wd", errors.astype(np.float32), met)
        return vectors
