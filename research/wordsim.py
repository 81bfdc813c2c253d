"""Word similarity: Pearson's r between each method's cosines and people's ratings."""

from pathlib import Path

import numpy as np

from jobnorm.text import clean_many, words_only
from research import corpora
from research.mimicking import Embed, train_methods
from research.run import Run, Table

SETS = {"RG-65": "rg65", "SimLex": "simlex999", "WS-353": "ws353", "RW": "rw2034", "MEN": "men3000"}


def tables(run: Run) -> list[Table]:
    files = [run.file(f"research/wordsim/{name}.tsv") for name in SETS.values()]
    _, methods = train_methods(run, corpora.wikipedia(run), run.budget.wikipedia)
    rows = {name: [correlation(embed, file) for file in files] for name, embed in methods.items()}
    return [Table("Pearson", list(SETS), rows)]


def correlation(embed: Embed, file: Path) -> float:
    """Every pair counts: one with a word that the method lacks has a cosine of 0."""
    *sides, ratings = zip(*(line.split("\t") for line in file.read_text("utf-8").splitlines()), strict=True)
    first, second = (embed([words_only(word) for word in clean_many(side)]) for side in sides)
    return float(np.corrcoef((first * second).sum(1), np.array(ratings, float))[0, 1])
