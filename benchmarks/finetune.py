"""Finetune on one half of some filings; score the other half, and everyday titles, before and after.

python -m benchmarks.finetune --data DIR

The default filings are a sample of those that the shipped model was trained on. `--filings` takes any
other file of `title` and `code` or `codes`. The finetuned model is thrown away.
"""

import argparse
import time
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from jobnorm import Normalizer
from training.corrections import gather_corrections
from training.finetune import finetune
from training.scoring import score
from training.sources import read_records


def read_rows(path: Path) -> list[tuple[str, str]]:
    records = read_records(path, ["title", "codes|code"])
    return [(record["title"], record.get("codes") or record["code"]) for record in records]


def summary(model: Normalizer, rows: list[tuple[str, str]]) -> str:
    figures = score(model, *zip(*rows, strict=True)).figures()
    return f"accuracy {figures['top_1']:.3f}, calibration error {figures['calibration_error']:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="Holds labelled/ and eval/.")
    parser.add_argument("--filings", default="labelled/h1b-filings.tsv.gz", help="Within the data folder.")
    parser.add_argument("--everyday", default="eval/everyday.tsv", help="Within the data folder.")
    parser.add_argument("--rows", type=int, default=6000, help="At most this many filings, in both halves.")
    parser.add_argument("--model", type=Path)
    options = parser.parse_args()
    base = Normalizer.load(options.model)
    known = {code for each in base.occupations.values() for code in (each.code, each.group)}
    filings = [row for row in read_rows(options.data / options.filings) if known >= set(row[1].split(","))]
    filings = Random(0).sample(filings, min(len(filings), options.rows))
    taught, others = filings[::2], filings[1::2]

    with TemporaryDirectory() as scratch:
        started = time.perf_counter()
        titles, codes = zip(*taught, strict=True)
        finetune(base, Path(scratch) / "tuned", gather_corrections(base, titles, codes, majority=True)[0])
        print(f"Learned {len(taught):,} rows in {time.perf_counter() - started:.0f} s")
        tuned = Normalizer.load(Path(scratch) / "tuned")
    everyday = read_rows(options.data / options.everyday)
    for name, rows in [("taught half", taught), ("other half", others), (options.everyday, everyday)]:
        print(f"{name} ({len(rows):,}): before, {summary(base, rows)}; after, {summary(tuned, rows)}")


if __name__ == "__main__":
    main()
