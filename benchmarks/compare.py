"""Top-1 accuracy of the peers and of any models of ours, side by side.

python -m benchmarks.compare --data DIR [--model DIR]... [--no-peers]
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.sets import SETS, markdown, mean_average_precision, read_set
from jobnorm import Normalizer


def row(name: str, code, embed, data: Path) -> list:
    accuracies = []
    for titles, answers in (read_set(data, each) for each in SETS):
        given = zip(code(titles), answers, strict=True)
        accuracies.append(float(np.mean([bool(code) and code[:7] in answer for code, answer in given])))
    return [name, *accuracies, mean_average_precision(data, embed) if embed else ""]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, default=Path("work"))
    parser.add_argument("--model", type=Path, action="append")
    parser.add_argument("--no-peers", action="store_true")
    options, rows = parser.parse_args(), []
    if not options.no_peers:
        from benchmarks.peers import Peers

        peers = Peers(options.data, options.work)
        for name, code in [
            ("TF-IDF", peers.tfidf()),
            ("MiniLM", peers.minilm()),
            ("fastText", peers.fasttext()),
        ]:
            rows.append(row(name, code, getattr(code, "embed", None), options.data))
    for path in options.model or [None]:
        model = Normalizer.load(path)
        name = path.name if path else "shipped"
        rows.append(
            row(
                name,
                lambda titles, model=model: model.normalize_columns(titles).code,
                model.embed,
                options.data,
            )
        )
    print(markdown(["System", *SETS, "similar-titles"], rows))


if __name__ == "__main__":
    main()
