"""Tell when titles are one title, but for spelling, plurals, level, word order, place or shift."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from jobnorm.lexicon import Lexicon
from jobnorm.text import BREAK

FILE = "variants.json"

_LEVELS = re.compile(
    r"^(?:(?:senior|junior) )?(?:lead|principal|staff|associate) (?=\w)"
    r"|\b(?:senior|junior|sr|jr|snr|jnr|intern|trainee"
    r"|(?:entry |mid |senior )?level|i{1,3}|iv|vi?|\d+(?<!911))\b"
)
_FILLERS = frozenset([BREAK, "and", "of", "the", "for", "in", "to", "a"])
_SURE = 0.7  # The weight of a guess that corrects an unknown word.
_SHORTEST_TYPO = 5


class Family(NamedTuple):
    key: str  # Shared by all variants of a title.
    trimmed: bool  # A level or an aside was left out.
    respelled: bool  # A word of the job itself was corrected or spelled out.


class Variants:
    def __init__(self, lexicon: Lexicon, short_forms: Mapping[str, str], asides: Sequence[str]) -> None:
        """`asides` are the clean phrases that say nothing of the job, such as "remote"."""
        self._lexicon, self._short_forms, self._asides = lexicon, short_forms, frozenset(asides)
        self._words = list(lexicon.rows)

    def __call__(self, cleaned: Sequence[str]) -> list[Family]:
        spellings = self._spellings({word for title in cleaned for word in title.split()})
        return [self._family(title, spellings) for title in cleaned]

    def _family(self, title: str, spellings: Mapping[str, str]) -> Family:
        parts = title.split(f" {BREAK} ")
        job = f" {BREAK} ".join(part for part in parts if part not in self._asides) or title
        spelled = " ".join(spellings.get(word, word) for word in job.split())
        bare = _LEVELS.sub("", spelled)
        stems = {_singular(word) for word in bare.split() if word not in _FILLERS}
        respelled = spelled != job and bare != _LEVELS.sub("", job)
        return Family(" ".join(sorted(stems)) or spelled, job != title or bare != spelled, respelled)

    def _spellings(self, words: set[str]) -> dict[str, str]:
        spellings = {word: self._short_forms[word] for word in words if word in self._short_forms}
        known = self._lexicon.rows
        if unknown := [word for word in words if word not in known and len(word) >= _SHORTEST_TYPO]:
            rows, weights = self._lexicon.guess(unknown)
            guesses = zip(unknown, rows[:, 0].tolist(), weights[:, 0].tolist(), strict=True)
            return {word: self._words[row] for word, row, weight in guesses if weight > _SURE} | spellings
        return spellings


@lru_cache(50_000)
def _singular(word: str) -> str:
    """Not always a word, but the same for both forms."""
    if len(word) <= 3:
        return word
    return re.sub("(?:ie|y|e)$", "", word if word.endswith("ss") else word.removesuffix("s"))
