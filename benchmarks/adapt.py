"""Rename real titles to nonsense words, adapt on a few postings of each, and code the bare nonsense.

The titles are the held-out ones, so HiCE has seen none of their postings. The other held-out postings keep
their titles, and stand for the rest of the company.

python -m benchmarks.adapt --data DIR [--model DIR]
"""

import argparse
import time
from collections import defaultdict
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.descriptions import accuracy
from benchmarks.sets import markdown
from jobnorm import Normalizer
from jobnorm.text import clean
from training.adapt import adapt
from training.inputs import Inputs
from training.postings import Posting, read_postings
from training.sources import read_records

USES = (2, 4, 6)
METHODS = {"HiCE as shipped": "none", "HiCE, plainly fine-tuned": "finetune", "HiCE with MAML": "maml"}


def nonsense(random: Random) -> str:
    return "".join(random.choice("bdfgklmnprtvz") + random.choice("aeiou") for _ in range(4)) + "x"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", type=Path)
    options, random = parser.parse_args(), Random(0)
    model, files = Normalizer.load(options.model), Inputs.in_folder(options.data).postings
    held_out, texts = read_postings(files)[1], defaultdict(dict)
    for path in files:
        for record in read_records(path, ["title", "description"]):
            texts[clean(record["title"])][record["description"][:200]] = record["description"]
    renamed = [each for each in held_out if len(texts[each.title]) >= max(USES)]
    others = [each._replace(codes=()) for each in held_out if each not in renamed]
    names = [nonsense(random) for _ in renamed]
    drawn = [random.sample(list(texts[each.title].values()), max(USES)) for each in renamed]

    rows = [["No adaptation", *[accuracy(model.normalize_columns(names).code, renamed)] * len(USES), ""]]
    for label, method in METHODS.items():
        rows.append([label])
        for uses in USES:
            postings = [
                Posting(name, " ".join(Posting(each.title, text).words))
                for name, each, own in zip(names, renamed, drawn, strict=True)
                for text in own[:uses]
            ]
            with TemporaryDirectory() as scratch:
                started = time.perf_counter()
                adapt(model, Path(scratch) / "model", postings + others, method)
                seconds = time.perf_counter() - started
                answers = Normalizer.load(Path(scratch) / "model").normalize_columns(names)
            rows[-1].append(accuracy(answers.code, renamed))
        rows[-1].append(f"{seconds:.0f} s")
    real = accuracy(model.normalize_columns([each.title for each in renamed]).code, renamed)
    rows.append(["The real titles", *[real] * len(USES), ""])
    print(f"{len(renamed)} titles renamed, beside {len(others)} other postings")
    print(markdown(["Method", *(f"{uses} uses" for uses in USES), "Time"], rows))


if __name__ == "__main__":
    main()
