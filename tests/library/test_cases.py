"""The shipped model on each kind of title that users bring."""

import csv
from pathlib import Path

import pytest

from training.sources import read_lists

with (Path(__file__).parent / "cases.tsv").open(encoding="utf-8") as file:
    CASES = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['kind']}: {case['title']}")
def test_case(normalizer, case):
    result = normalizer.normalize(case["title"])
    assert (result.soc_code or result.reason) in case["expected"].split(",")
    if case["seniority"]:
        assert (result.seniority or "-") == case["seniority"]


@pytest.mark.parametrize("title", ["Associate", "Specialist II", "Coordinator", "Senior Manager", "Intern"])
def test_a_vague_title_gets_a_guess_for_review(normalizer, title):
    assert normalizer.normalize(title).status == "uncertain"


@pytest.mark.parametrize(
    "title",
    [
        "Chef de service comptable",
        "Conducteur de bus scolaire",
        "Chef der Buchhaltung",
        "Fachkraft für Lager",
    ],
)
def test_look_alike_words_do_not_match_a_foreign_title(normalizer, title):
    assert normalizer.normalize(title).status != "matched"


def test_gendered_pairs_get_one_code(normalizer):
    pairs = [(one, other) for one, others in read_lists("gendered.tsv").items() for other in others]
    assert [pair for pair in pairs if len({each.code for each in normalizer.normalize_many(pair)}) > 1] == []


def test_every_occupation_has_its_own_name(normalizer):
    names = {each.name: each.soc_code for each in normalizer.occupations.values()}
    assert {each.title: each.soc_code for each in normalizer.normalize_many(names)} == names
