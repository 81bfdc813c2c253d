"""Measure the shipped model for its card, and fail if it falls below the card's figures.

python -m benchmarks.card --data DIR [--write]
"""

import argparse
import re
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks import descriptions
from benchmarks.sets import SETS, markdown, mean_average_precision, read_set
from jobnorm import Normalizer
from jobnorm.text import clean_many
from taxonomy.bls import read_direct_match
from taxonomy.onet import read_onet
from training.inputs import Inputs
from training.scoring import Score, score
from training.sources import read_jobs, read_lists, read_records

CARD = Path(__file__).parent.parent / "docs/model-card.md"
TOLERANCE = 0.005  # Another processor may round a few titles the other way.
UNCHECKED = {"Errors removed", "Additive", "A la carte"}  # Derived from checked figures, or not the model's.
LOWER_IS_BETTER = "Calibration error"
_NOT_THE_JOB = re.compile(r"\b(senior|sr|junior|jr|lead|principal|staff|level|i{1,3}|iv|v|\d+)\b|,")


def twin_keys(titles: list[str]) -> list[frozenset[str]]:
    """Two titles are near twins when they differ only in levels, numbers and word order."""
    return [frozenset(_NOT_THE_JOB.sub(" ", title).split()) for title in clean_many(titles)]


def trained_titles(inputs: Inputs) -> list[str]:
    onet = read_onet(inputs.onet)
    official = [
        *onet.names.items(),
        *onet.alternate_titles,
        *onet.reported_titles,
        *read_direct_match(inputs.bls),
    ]
    labelled = [each for path in inputs.labels + inputs.postings for each in read_records(path, ["title"])]
    return [
        *(title for _, title in official),
        *(each["title"] for each in labelled if each.get("code") or each.get("codes")),
        *(title for _, titles, _ in read_jobs() for title in titles),
    ]


def accuracy_table(scores: dict[str, Score], inputs: Inputs) -> str:
    twins, rows = set(twin_keys(trained_titles(inputs))), []
    for name, scored in scores.items():
        figures = scored.figures()
        new = np.array([key not in twins for key in twin_keys([result.title for result in scored.results])])
        apart = ["", ""] if name == "typos" else [f"{new.sum():,}", float(scored.right[new].mean())]
        rows.append(
            [name, f"{len(new):,}", figures["top_1"], figures["top_5"], figures["major_group"], *apart]
        )
    return markdown(["Set", "Titles", "Top-1", "Top-5", "Major group", "With no twin", "Their top-1"], rows)


def confidence_table(scores: dict[str, Score]) -> str:
    wanted = ("calibration_error", "matched", "matched_precision")
    rows = [[name, *(scored.figures()[each] for each in wanted)] for name, scored in scores.items()]
    return markdown(["Set", LOWER_IS_BETTER, "Share `matched`", "Right when `matched`"], rows)


def groups_table(scores: dict[str, Score], model: Normalizer) -> str:
    names = {each.code[:2]: each.hierarchy[0].name for each in model.occupations.values()}
    columns = []
    for sets in (["everyday"], ["h1b", "filings", "onet-new"]):
        hits = defaultdict(list)
        for name in sets:
            for answer, right in zip(scores[name].answers, scores[name].right, strict=True):
                hits[answer[0][:2]].append(right)
        columns.append({major: (len(each), float(np.mean(each))) for major, each in hits.items()})
    rows = [
        [
            f"{major} {name.removesuffix(' Occupations')}",
            *(cell for each in columns for cell in each.get(major, (0, ""))),
        ]
        for major, name in names.items()
    ]
    return markdown(["Major group", "In everyday", "Top-1", "Labelled by people", "Their top-1"], rows)


def checks_table(model: Normalizer, data: Path, inputs: Inputs) -> str:
    def answered(pairs):
        listed = defaultdict(set)
        for code, title in pairs:
            listed[title].add(code)
        return list(zip(model.normalize_many(listed), listed.values(), strict=True))

    onet = read_onet(inputs.onet)
    reported = [
        result.code in codes
        for result, codes in answered(onet.reported_titles)
        if result.soc_code in {code[:7] for code in codes}
    ]
    pairs = [(one, other) for one, others in read_lists("gendered.tsv").items() for other in others]
    checks = {
        "BLS Direct Match titles get their code": [
            r.soc_code in c for r, c in answered(read_direct_match(inputs.bls))
        ],
        "Occupations' own names get their 8-digit code": [
            r.code in c for r, c in answered(onet.names.items())
        ],
        "Reported titles, right at 6 digits, are right at 8": reported,
        "undecidable is not `matched`": [
            result.status != "matched" for result in model.normalize_many(read_set(data, "undecidable")[0])
        ],
        "Gendered pairs get one code": [
            len({r.code for r in model.normalize_many(pair)}) == 1 for pair in pairs
        ],
    }
    rows = [[name, f"{len(hits):,}", float(np.mean(hits))] for name, hits in checks.items()]
    rows.append(["similar-titles, MAP of `embed`", "105", mean_average_precision(data, model.embed)])
    return markdown(["Check", "Cases", "Figure"], rows)


def shortfalls(stated: str, measured: str) -> list[str]:
    old, new = (
        [line.split(" | ") for line in table.strip(" |\n").split(" |\n| ")]
        for table in (re.sub(r"(\|---)+\|\n", "", each) for each in (stated, measured))
    )
    return [
        f"{was[0]}, {column}: {now} against the card's {figure}"
        for was, row in zip(old[1:], new[1:], strict=True)
        for column, figure, now in zip(new[0], was, row, strict=False)
        if UNCHECKED.isdisjoint([was[0], column])
        and re.fullmatch(r"1?\.\d+", figure)
        and (float(figure) - float(now)) * (-1 if column == LOWER_IS_BETTER else 1) > TOLERANCE
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--write", action="store_true", help="Put the measured tables in the card.")
    options = parser.parse_args()
    model, inputs = Normalizer.load(), Inputs.in_folder(options.data)
    scores = {name: score(model, *read_set(options.data, name)) for name in SETS}
    tables = {
        "accuracy": accuracy_table(scores, inputs),
        "checks": checks_table(model, options.data, inputs),
        "confidence": confidence_table(scores),
        "groups": groups_table(scores, model),
        "descriptions": descriptions.table(model, options.data),
    }
    card, faults = CARD.read_text(encoding="utf-8"), []
    for name, table in tables.items():
        print(table)
        stated = re.search(rf"<!-- {name} -->\n\n((?:\|.*\n)+)", card)
        if options.write:
            card = card[: stated.start(1)] + table + card[stated.end(1) :]
        elif name != "groups":  # In a small group, one title is several points.
            faults += shortfalls(stated[1], table)
    if options.write:
        CARD.write_text(card, encoding="utf-8")
    if faults:
        sys.exit("The shipped model is below its card:\n" + "\n".join(faults))


if __name__ == "__main__":
    main()
