"""The two corpora, as stages that hold one clean text a line."""

import lzma
from pathlib import Path
from random import Random

from jobnorm.text import clean_many, words_only
from research.run import Run
from training.corpus import CORPUS, write_corpus
from training.inputs import Inputs

_CHUNK = 1 << 22  # Characters.


def wikipedia(run: Run) -> Path:
    whole = run.stages.run("wikipedia", _clean, run.file("research/wikipedia-17m.txt.xz"))
    return run.stages.run("part", _draw, whole, run.budget.wikipedia.share)


def jobs(run: Run) -> Path:
    """Titles in their descriptions, from O*NET and the postings, with nothing model-written."""
    inputs = Inputs.in_folder(run.data)
    sources = inputs.onet, inputs.postings, None
    whole = run.stages.run("jobs", write_corpus, *sources, run.budget.insertion, run.seed)
    return run.stages.run("part", _draw, whole, run.budget.jobs.share)


def _clean(out: Path, source: Path) -> None:
    with lzma.open(source, "rt", encoding="utf-8") as text, (out / CORPUS).open("w") as corpus:
        while lines := text.readlines(_CHUNK):
            cleaned = clean_many([line.strip() for line in lines])
            corpus.writelines(f"{words_only(line)}\n" for line in cleaned if line)


def _draw(out: Path, whole: Path, share: float) -> None:
    random = Random(0)
    with (whole / CORPUS).open() as lines, (out / CORPUS).open("w") as part:
        part.writelines(line for line in lines if random.random() < share)
