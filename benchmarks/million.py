"""Index a million titles, made by combining real ones, and measure recall@10 and the time of `neighbors`.

python -m benchmarks.million --data DIR

Recall compares the index's ten nearest with an exact search of the same titles' float32 vectors.
"""

import argparse
import time
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import faiss
import numpy as np

from jobnorm import Normalizer
from jobnorm.titles import OWN
from training.index import index_titles
from training.sources import read_records
from training.titles import read_titles

QUERIES, CHUNK = 1000, 100_000
SPARE = 1.2  # Some titles are merged with a variant, or name no job.


def combined(real: list[str], count: int, random: Random) -> list[str]:
    """The real titles, then ones that join the start of one to another."""
    titles = dict.fromkeys(real[: count // 5])
    while len(titles) < count:
        start = random.choice(real).split()[: random.randint(1, 2)]
        titles[" ".join([*start, random.choice(real)])] = None
    return list(titles)


def recall(model: Normalizer, queries: list[str]) -> float:
    index, vectors = model.titles.indexes[OWN], model.embed(queries)
    titles, exact = read_titles(index)["title"].to_list(), faiss.IndexFlatIP(vectors.shape[1])
    for start in range(0, len(titles), CHUNK):
        exact.add(model.embed(titles[start : start + CHUNK]))
    _, nearest = exact.search(vectors, 10)
    found = [index.search(vector, 10)[1] for vector in vectors]
    return float(np.mean([np.isin(wanted, got) for wanted, got in zip(nearest, found, strict=True)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="Holds titles/.")
    parser.add_argument("--titles", type=int, default=1_000_000)
    parser.add_argument("--model", type=Path)
    options = parser.parse_args()
    files, random = sorted((options.data / "titles").glob("*.tsv.gz")), Random(0)
    real = sorted({record["title"] for path in files for record in read_records(path, ["title"])})
    random.shuffle(real)
    queries, titles = real[:QUERIES], combined(real[QUERIES:], int(options.titles * SPARE), random)

    with TemporaryDirectory() as scratch:
        out, started = Path(scratch) / "indexed", time.perf_counter()
        done = index_titles(Normalizer.load(options.model), out, titles, [1] * len(titles))
        print(
            f"Indexed {done.indexed:,} of {done.distinct:,} titles in {time.perf_counter() - started:.0f} s"
        )
        print(f"{sum(path.stat().st_size for path in out.glob(f'{OWN}.*')) / 1e6:.0f} MB on disk")
        model, times = Normalizer.load(out), []
        for query in queries:
            started = time.perf_counter()
            if model.neighbors(query):
                times.append(1000 * (time.perf_counter() - started))
        print("neighbors: p50 {:.1f} ms, p99 {:.1f} ms".format(*np.percentile(times, [50, 99])))
        print(f"recall@10 {recall(model, queries):.3f}, on {QUERIES:,} real titles that are not indexed")


if __name__ == "__main__":
    main()
