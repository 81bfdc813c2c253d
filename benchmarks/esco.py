"""Build an ESCO model by averaging, and score it on the JobBERT test set of vacancy titles.

python -m benchmarks.esco --data DIR
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from app.commands.taxonomy_file import read_entries
from jobnorm import Normalizer, Result
from jobnorm.limits import MAX_K
from training.retarget import build_taxonomy


def reciprocal_rank(result: Result, wanted: str) -> float:
    """A code below the first MAX_K, or no answer, scores 0."""
    codes = [result.code, *(each.code for each in result.alternatives)]
    return 1 / (codes.index(wanted) + 1) if wanted in codes else 0.0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="Holds taxonomy/ and eval/.")
    parser.add_argument("--model", type=Path)
    options = parser.parse_args()
    entries = read_entries(options.data / "taxonomy/esco-1.2.1/occupations_en.csv")
    vacancies = pl.read_csv(options.data / "eval/esco-vacancies.csv", infer_schema=False)
    with TemporaryDirectory() as scratch:
        built = build_taxonomy(Normalizer.load(options.model), Path(scratch) / "esco", "ESCO", entries)
        model = Normalizer.load(Path(scratch) / "esco")
        results = model.normalize_many(vacancies["vacancyTitle"], top_k=MAX_K)

    wanted = vacancies["conceptUri"].to_list()
    ranks = np.array(list(map(reciprocal_rank, results, wanted)))
    right, confidences = ranks == 1, np.array([result.confidence or 0 for result in results])
    matched = np.array([result.status == "matched" for result in results])
    bins = np.minimum(confidences * 10, 9).astype(int)
    gone = sum(code not in model.occupations for code in wanted)
    print(
        f"{len(wanted):,} vacancies coded to ESCO 1.0.5; {gone:,} have a code that 1.2.1 lacks, and score 0"
    )
    print(f"MRR {ranks.mean():.3f} (published on ESCO 1.0.5: JobBERT .309, JobBERT-v2 .390)")
    print(f"top-1 {right.mean():.3f}; on held-out examples {built.accuracy:.3f}")
    print(f"mean confidence {confidences.mean():.3f}")
    print(f"calibration error {abs(np.bincount(bins, confidences - right)).sum() / len(right):.3f}")
    print(f"matched {matched.mean():.3f} of titles; {right[matched].sum() / max(matched.sum(), 1):.3f} right")
    print("confidence  titles  right")
    for number in np.unique(bins):
        inside = bins == number
        print(f"{confidences[inside].mean():10.2f}  {inside.sum():6}  {right[inside].mean():5.2f}")


if __name__ == "__main__":
    main()
