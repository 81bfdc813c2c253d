"""Lessons that no labelled file holds: informal titles, foreign look-alikes and gibberish."""

from collections.abc import Sequence
from random import Random

import polars as pl

from jobnorm.shape import KINDS
from jobnorm.text import clean_many
from training.lessons import Lessons
from training.noise import Noise
from training.sources import read_lists

# Each kind's share of all the titles shown. An epoch shows a made-up title once in _RARITY times.
_GIBBERISH, _FOREIGN = 0.008, 0.008
_RARITY = 10


def informal_lessons(codes: Sequence[str], weight: float) -> Lessons:
    """Model-written titles that G should read, but that are not fit to show as neighbours."""
    rows = [
        _row(title, label, weight) if label in KINDS else _row(title, "job", weight, codes.index(label))
        for label, titles in read_lists("informal.tsv").items()
        for title in clean_many(titles)
        if label in KINDS or label in codes
    ]
    return Lessons.of(pl.DataFrame(rows), {})


def made_up_lessons(lessons: Lessons, seed: int) -> Lessons:
    """Gibberish, and foreign titles with another's first word, so that "Chef" alone proves nothing."""
    noise, random, shown = Noise(seed), Random(seed), lessons.weights.sum() * _RARITY
    rows = [_row(noise.gibberish(), "gibberish", 1 / _RARITY) for _ in range(int(shown * _GIBBERISH) + 1)]
    written = [title for name in ("declined.tsv", "informal.tsv") for title in read_lists(name)["foreign"]]
    foreign = [title.split() for title in clean_many(written)]
    tails = [words[1:] for words in foreign if len(words) > 2]
    for _ in range(int(shown * _FOREIGN)):
        rows.append(
            _row(" ".join([random.choice(foreign)[0], *random.choice(tails)]), "foreign", 1 / _RARITY)
        )
    return Lessons.of(pl.DataFrame(rows), {})


def _row(title: str, kind: str, weight: float, occupation: int | None = None) -> dict[str, object]:
    label = {"occupations": [occupation or 0], "shares": [float(occupation is not None)]}
    return {"title": title, "source": "extra", "kind": KINDS.index(kind), "weight": float(weight), **label}
