"""The test sets, and the measures that need more than one file."""

import csv
from collections import defaultdict
from pathlib import Path

import numpy as np

from training.sources import read_records

SETS = ("everyday", "typos", "h1b", "filings", "onet-new")


def read_set(data: Path, name: str) -> tuple[list[str], list[str]]:
    """Titles, and each one's acceptable codes between commas."""
    records = list(read_records(data / "eval" / f"{name}.tsv", ["title"]))
    return [record["title"] for record in records], [record.get("codes", "") for record in records]


def mean_average_precision(data: Path, embed) -> float:
    """On Avature's job title similarity set, ranking the whole corpus for each query by `embed`."""

    def rows(name):
        with (data / "eval/similar-titles" / name).open(encoding="utf-8", newline="") as file:
            return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))

    queries, corpus = dict(rows("queries.tsv")), dict(rows("corpus_documents.tsv"))
    relevant = defaultdict(set)
    for query, _, document, grade in rows("annotations.tsv"):
        if int(grade):
            relevant[query].add(document)
    similarities = embed(list(queries.values())) @ embed(list(corpus.values())).T
    precisions = []
    for query, ranking in zip(queries, np.argsort(-similarities, kind="stable"), strict=True):
        ranks = np.flatnonzero(np.array([document in relevant[query] for document in corpus])[ranking]) + 1
        precisions.append((np.arange(1, len(ranks) + 1) / ranks).sum() / len(relevant[query]))
    return float(np.mean(precisions))


def markdown(header, rows) -> str:
    def line(cells):
        shown = (f"{cell:.3f}".removeprefix("0") if isinstance(cell, float) else str(cell) for cell in cells)
        return f"| {' | '.join(shown)} |\n"

    return line(header) + "|---" * len(header) + "|\n" + "".join(map(line, rows))
