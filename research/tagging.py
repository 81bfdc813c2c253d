"""Three tagging tasks, in which each method supplies the vectors of the words that W lacks.

A task has one tagger. It trains on every method's vectors in turn, so that it favours none of them.
"""

import gzip
import json
import re
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from seqeval.metrics import accuracy_score, f1_score  # type: ignore[import-untyped]
from torch import Tensor

from jobnorm.arrays import unit
from research.contexts import Text, Word
from research.few_shot import FewShot
from research.run import Run, Table
from research.spaces import SIZE
from research.tagger import Tagger
from training.episodes import train_on_episodes

TASKS = {  # The files, by split, and whether the tags are spans.
    "Rare-NER F1": ("wnut17/{}.conll.gz", True),
    "Bio-NER F1": ("jnlpba/{}.iob2.gz", True),
    "Twitter POS": ("twitter-pos/{}.tsv.gz", False),
}
NO_VECTOR = "No vector"

_SCORES = "scores.json"
_CHUNK = 256
_LETTER, _DIGITS = re.compile(r"[^\W\d_]"), re.compile(r"\d+")


class Sentence(NamedTuple):
    words: list[str]
    tags: list[str]


def tables(run: Run) -> list[Table]:
    files = {
        task: [run.file(f"research/{name.format(split)}") for split in ("train", "test")]
        for task, (name, _) in TASKS.items()
    }
    few_shot, columns = FewShot(run), []
    reading = [few_shot.origin, run.budget.adaptation, run.budget.tagging]
    for task, (_, spans) in TASKS.items():
        stage = run.stages.run(
            "tagging", partial(_score, run, few_shot), *files[task], spans, reading=reading
        )
        columns.append(json.loads((stage / _SCORES).read_text()))
    return [Table("Tagging", list(TASKS), {name: [each[name] for each in columns] for name in columns[0]})]


def read_sentences(path: Path) -> list[Sentence]:
    """Words are lower-cased, as W's are. In a symbol, which has no letter, each number becomes 0."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        groups = groupby((line.rstrip("\r\n") for line in file), lambda line: bool(line.strip()))
        blocks = [[line.split("\t") for line in lines] for filled, lines in groups if filled]
    return [Sentence([_plain(word) for word, _ in block], [tag for _, tag in block]) for block in blocks]


def _plain(word: str) -> str:
    return word.lower() if _LETTER.search(word) else _DIGITS.sub("0", word)


def _score(run: Run, few_shot: FewShot, out: Path, train_file: Path, test_file: Path, spans: bool) -> None:
    train, test = read_sentences(train_file), read_sentences(test_file)
    tokens = sorted({word for sentence in [*train, *test] for word in sentence.words})
    symbols = ["", *(token for token in tokens if not _LETTER.search(token))]
    known = [token for token in tokens if _LETTER.search(token) and token in few_shot.space.numbers]
    unknown = sorted(set(tokens) - {*symbols, *known})
    numbers = {token: number for number, token in enumerate([*symbols, *known, *unknown])}
    tags = {tag: number for number, tag in enumerate(sorted({tag for each in train for tag in each.tags}))}
    by_method = _vectors(run, few_shot, train, test, known, unknown)

    torch.manual_seed(run.seed)
    settings = run.budget.tagging
    tagger = Tagger(len(symbols), len(tags), settings.size)
    inputs, wanted = (
        _coded([each.words for each in train], numbers),
        _coded([each.tags for each in train], tags),
    )

    def loss(random: np.random.Generator) -> Tensor:
        batch, table = random.choice(len(train), settings.batch), by_method[random.choice(list(by_method))]
        return tagger.loss([inputs[at] for at in batch], [wanted[at] for at in batch], table)

    train_on_episodes(tagger, loss, settings.steps, settings.rate, run.seed, out)
    scored = [each for each in test if max(map(numbers.__getitem__, each.words)) >= len(symbols) + len(known)]
    scored.sort(key=lambda each: len(each.words))
    asked, truth, names = (
        _coded([each.words for each in scored], numbers),
        [each.tags for each in scored],
        [*tags],
    )
    scores = {}
    for name, table in by_method.items():
        chunks = (tagger.tag(asked[at : at + _CHUNK], table) for at in range(0, len(asked), _CHUNK))
        found = [[names[tag] for tag in sentence] for chunk in chunks for sentence in chunk]
        scores[name] = f1_score(truth, found, zero_division=0) if spans else accuracy_score(truth, found)
    (out / _SCORES).write_text(json.dumps(scores))


def _vectors(
    run: Run,
    few_shot: FewShot,
    train: Sequence[Sentence],
    test: Sequence[Sentence],
    known: Sequence[str],
    unknown: Sequence[str],
) -> dict[str, Tensor]:
    """Each method's table of the known and then the unknown words. Only the training text is adapted to."""
    space, random = few_shot.space, np.random.default_rng(run.seed)
    text = Text((each.words for each in [*train, *test]), space)
    words = [Word(word, text.contexts(text.numbers[word], run.budget.hice.shots, random)) for word in unknown]
    methods = few_shot.methods([each.words for each in train])
    guesses = {NO_VECTOR: np.zeros((len(words), SIZE))} | {
        name: each(words) for name, each in methods.items()
    }
    fixed = space.look_up(space.rows(known))
    return {
        name: torch.tensor(unit(np.concatenate([fixed, guessed])) * SIZE**0.5, dtype=torch.float32)
        for name, guessed in guesses.items()
    }


def _coded(lines: Sequence[Sequence[str]], numbers: dict[str, int]) -> list[Tensor]:
    return [torch.tensor([numbers[each] for each in line]) for line in lines]
