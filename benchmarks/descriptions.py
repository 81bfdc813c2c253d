"""What a description adds to a title, by HiCE and by two simpler kinds of context vector.

python -m benchmarks.descriptions --data DIR [--model DIR] [--held-out]
"""

import argparse
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.sets import markdown
from jobnorm import Normalizer
from jobnorm.arrays import unit
from jobnorm.text import clean
from training.episodes import fit_a_la_carte
from training.inputs import Inputs
from training.postings import Posting, read_postings
from training.sources import read_records

LENGTHS = (0.25, 0.5, 1, 1.5, 2)  # Of a baseline's vector. The best on the held-out postings is used.


def read_test_postings(data: Path) -> list[Posting]:
    records = read_records(data / "eval/postings.tsv", ["title", "description", "codes"])
    return [Posting(each["title"], each["description"], each["codes"].split(",")) for each in records]


def accuracy(codes, postings: list[Posting]) -> float:
    pairs = zip(codes, postings, strict=True)
    return float(np.mean([bool(code) and code[:7] in {c[:7] for c in each.codes} for code, each in pairs]))


def baselines(model: Normalizer, learned: list[Posting]):
    """Each maps postings to unit vectors. A word's vector is G's, which lies in the space of titles."""
    coder = model.coder
    words = coder.encoder(list(coder.encoder.tokenizer.lexicon.rows)).occupation
    words -= words.mean(0)

    def additive(postings):
        texts = [each._replace(title=clean(each.title)).words for each in postings]
        return unit(np.array([words[coder.reader.contexts.rows(text)].sum(0) for text in texts]))

    matrix = fit_a_la_carte(additive(learned), coder.encoder([each.title for each in learned]).occupation)
    return {"Additive": additive, "A la carte": lambda postings: unit(additive(postings) @ matrix)}


def with_hints(model: Normalizer, titles: list[str], vectors) -> list[str]:
    coder = model.coder
    padded = np.pad(vectors, [(0, 0), (0, coder.encoder.shape.meaning_size)])
    _, ranking = coder.reconsider(coder(titles), dict(enumerate(padded)))
    return [coder.occupations[number].code for number in ranking.occupations[:, 0]]


def table(model: Normalizer, data: Path, held_out: bool = False) -> str:
    learned, tuning = read_postings(Inputs.in_folder(data).postings)
    postings = tuning if held_out else read_test_postings(data)
    titles, texts = [each.title for each in postings], [each.description for each in postings]
    both = titles, ["Specialist"] * len(titles)
    rows = [["None", *(accuracy(model.normalize_columns(each).code, postings) for each in both)]]
    for name, vectors_of in baselines(model, Random(0).sample(learned, min(len(learned), 20_000))).items():
        tried, vectors = vectors_of(tuning), vectors_of(postings)
        length = max(
            LENGTHS, key=lambda n: accuracy(with_hints(model, [p.title for p in tuning], tried * n), tuning)
        )
        rows.append([name, *(accuracy(with_hints(model, each, vectors * length), postings) for each in both)])
    rows.append(["HiCE", *(accuracy(model.normalize_columns(each, texts).code, postings) for each in both)])
    for row in rows:
        row.insert(2, (row[1] - rows[0][1]) / (1 - rows[0][1]) if row is not rows[0] else "")
    return markdown(["Context vector", "Top-1", "Errors removed", 'Top-1, titled "Specialist"'], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--held-out", action="store_true", help="Use the postings that tuning may look at.")
    options = parser.parse_args()
    print(table(Normalizer.load(options.model), options.data, options.held_out))


if __name__ == "__main__":
    main()
