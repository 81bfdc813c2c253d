"""Time the `paper` recipe's stages on postings that are multiplied up to a number of pairs.

python -m benchmarks.scaling --data DIR --pairs 100000 --pairs 1100000

Each stage is timed for one epoch, in seconds of one core. The last column multiplies by the recipe's epochs.
"""

import argparse
import json
import resource
import time
from itertools import cycle, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import torch

from benchmarks.sets import markdown
from jobnorm.lexicon import Lexicon
from jobnorm.network import Network
from training.corpus import CORPUS, write_corpus
from training.inputs import Inputs
from training.mimic import mimic
from training.recipe import read_recipe
from training.skipgram import SkipGram
from training.sources import read_records
from training.student import Student

WORDS = 100  # Of each description.
NEW_TITLES = 0.07  # The share of pairs that bring a new title: the paper had 80,000 in 1.1 million.


class TimedSkipGram(SkipGram):
    def train(self) -> None:
        started = time.process_time()
        super().train()
        self.seconds = time.process_time() - started


def write_pairs(path: Path, postings: list[dict], count: int) -> None:
    random = Random(0)
    with path.open("w") as file:
        for posting in islice(cycle(postings), count):
            words = posting["description"].split()[:WORDS]
            title = (
                f"{random.choice(words)} {posting['title']}"
                if random.random() < NEW_TITLES
                else posting["title"]
            )
            file.write(json.dumps({"title": title, "description": " ".join(words)}) + "\n")


def row(inputs: Inputs, postings: list[dict], count: int, folder: Path) -> list[str]:
    recipe = read_recipe("paper")
    once = recipe.mimic.model_copy(update={"rounds": 1, "skipgram_epochs": 1, "epochs": 1, "workers": 1})
    write_pairs(folder / "pairs.jsonl", postings, count)
    started = time.process_time()
    write_corpus(folder, inputs.onet, [folder / "pairs.jsonl"], None, recipe.corpus, recipe.seed)
    skipgram = TimedSkipGram(folder / CORPUS, recipe.shape.occupation_size, once, recipe.seed)
    prepared = time.process_time()
    list(mimic(Student(Network(recipe.shape), Lexicon({})), skipgram, once, recipe.seed))
    seconds = [prepared - started, skipgram.seconds, time.process_time() - prepared - skipgram.seconds]
    rounds = recipe.mimic.skipgram_epochs * seconds[1] + recipe.mimic.epochs * seconds[2]
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    whole = f"{(seconds[0] + recipe.mimic.rounds * rounds) / 60:.0f} min"
    return [
        f"{count:,}",
        f"{len(skipgram.tokens):,}",
        *(f"{each:.0f} s" for each in seconds),
        f"{memory:.1f} GB",
        whole,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--pairs", type=int, action="append", required=True, help="Beside O*NET's own.")
    options = parser.parse_args()
    torch.set_num_threads(1)
    inputs = Inputs.in_folder(options.data)
    postings = [
        each for path in inputs.postings for each in read_records(path, ["title"]) if each["description"]
    ]
    with TemporaryDirectory() as scratch:
        rows = [row(inputs, postings, count, Path(scratch)) for count in sorted(options.pairs)]
    print(
        markdown(["Pairs", "Vocabulary", "Corpus", "W, an epoch", "G, an epoch", "Memory", "Projected"], rows)
    )


if __name__ == "__main__":
    main()
