"""Chimera (Lazaridou et al. 2017): guess a nonce from a few sentences, and rank probes as people did."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata  # type: ignore[import-untyped]

from jobnorm.arrays import Floats, unit
from jobnorm.text import clean_many, words_only
from research.contexts import Text, Word
from research.few_shot import FewShot
from research.run import Run, Table
from research.spaces import Space

SHOTS = (2, 4, 6)

_NONCE = "___"
# The two words behind trials 1-10, 11-20 and so on, from the dataset's ratings.txt. For the oracle alone.
_REAL_WORDS = """
    alligator/rattlesnake bomb/missile broccoli/spinach cannon/rifle car/van caterpillar/cockroach
    cello/bagpipe clarinet/trombone corkscrew/grater corn/yam cucumber/celery dishwasher/oven drum/tuba
    elephant/bison gorilla/bear guitar/harpsichord harp/banjo kettle/pan ladle/colander mitten/sock
    owl/partridge peacock/goose piano/accordion plane/ship potato/turnip refrigerator/closet
    saxophone/harmonica scarf/sweater scooter/skateboard toaster/microwave train/bus trouser/shirt
    violin/flute
"""


class Trial(NamedTuple):
    number: int
    sentences: list[list[str]]
    probes: list[str]
    ratings: Floats


def tables(run: Run) -> list[Table]:
    sets = [read_trials(run.file(f"research/chimera/data.l{shots}.txt")) for shots in SHOTS]
    few_shot = FewShot(run)
    space = few_shot.space
    sentences = {tuple(line): line for trials in sets for trial in trials for line in trial.sentences}
    nonces = [[nonce(trial, space) for trial in trials] for trials in sets]
    methods = few_shot.methods(list(sentences.values()))
    guesses = {name: [method(words) for words in nonces] for name, method in methods.items()}
    guesses["Oracle"] = [oracle(trials, space) for trials in sets]
    rows = {
        name: [spearman(vectors, trials, space) for vectors, trials in zip(each, sets, strict=True)]
        for name, each in guesses.items()
    }
    return [Table("Spearman", [f"{shots} sentences" for shots in SHOTS], rows)]


def read_trials(path: Path) -> list[Trial]:
    rows = (line.split("\t") for line in path.read_text("utf-8", "replace").split("\n") if line)
    return [
        Trial(
            int(number),
            [_words(sentence) for sentence in passage.split("@@")],
            probes.split(","),
            np.array(ratings.split(","), float),
        )
        for number, passage, probes, ratings in rows
    ]


def nonce(trial: Trial, space: Space) -> Word:
    """With no spelling: the authors' code gives a real word's, which leaks the answer."""
    text = Text(trial.sentences, space)
    return Word("", text.contexts(text.numbers[_NONCE], len(trial.sentences), np.random.default_rng(0)))


def oracle(trials: Sequence[Trial], space: Space) -> Floats:
    pairs = [space.rows(pair.split("/")) for pair in _REAL_WORDS.split()]
    return np.array([space.look_up(pairs[(trial.number - 1) // 10]).mean(0) for trial in trials])


def spearman(vectors: Floats, trials: Sequence[Trial], space: Space) -> float:
    """The mean over trials, each on the probes that W knows. A trial with nothing to rank scores 0."""
    scores = []
    for vector, trial in zip(vectors, trials, strict=True):
        rows = space.rows(trial.probes)
        ranks = rankdata([unit(space.vectors[rows[rows >= 0]]) @ vector, trial.ratings[rows >= 0]], axis=1)
        scores.append(np.corrcoef(ranks)[0, 1] if all(len(set(each)) > 1 for each in ranks) else 0)
    return float(np.mean(scores))


def _words(sentence: str) -> list[str]:
    """Cleaned as the corpus is. The file glues some nonces to their neighbours."""
    first, *rest = (words_only(part).split() for part in clean_many(sentence.split(_NONCE)))
    return [*first, *(word for part in rest for word in [_NONCE, *part])]
