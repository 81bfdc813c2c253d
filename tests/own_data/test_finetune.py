from random import Random

import numpy as np
import pytest

from jobnorm import JobnormError, Normalizer
from jobnorm.titles import GENERAL
from training.corrections import gather_corrections
from training.titles import general_titles, read_titles

COOKS, DEVELOPERS, NURSES = "35-2014.00", "15-1252.00", "29-1141.00"
AREAS = "Payments Search Mobile Billing Growth Retail Cloud Checkout Identity Catalog Pricing Media Maps Ads"
JARGON = [f"{area} Wizard" for area in AREAS.split()]


@pytest.fixture(scope="module")
def tuned(derive, official):
    base = derive("taxonomy", "import", official, base=derive("index", [["title"], ["Dentist"], ["Plumber"]]))
    rows = [
        ["title", "code"],
        *([title, "15-1252"] for title in JARGON[:10]),
        ["Dentist", COOKS],
        ["N/A", NURSES],
    ]
    return derive("finetune", [*rows, ["Baker", ""], ["???", COOKS]], base=base)


def test_exact_titles_always_get_their_code(tuned):
    results = tuned.normalize_many([" DENTIST. ", "n/a", JARGON[0], "???"])
    assert [(each.code, each.status) for each in results] == [
        *((code, "matched") for code in (COOKS, NURSES, DEVELOPERS)),
        (None, "no_match"),
    ]
    assert "readable title: 2." in tuned.printed


def test_similar_titles_follow(tuned):
    assert sum(each.code == DEVELOPERS for each in tuned.normalize_many(JARGON[10:])) >= 3


def test_other_titles_stay_put(normalizer, tuned):
    titles = [f"senior {title} , remote" for title in Random(1).sample(general_titles(normalizer), 1000)]
    before, after = normalizer.normalize_columns(titles), tuned.normalize_columns(titles)
    sure = [at for at, confidence in enumerate(before.confidence) if (confidence or 0) > 0.7]
    assert np.mean([before.code[at] == after.code[at] for at in sure]) > 0.99
    assert np.mean([(after.confidence[at] or 0) - before.confidence[at] for at in sure]) == pytest.approx(
        0, abs=0.03
    )
    assert (normalizer.embed(titles) * tuned.embed(titles)).sum(1).mean() > 0.99


def test_both_runners_have_the_new_weights(tuned):
    on_torch = Normalizer.load(tuned.folder.path, device="torch")
    assert (on_torch.embed(JARGON) * tuned.embed(JARGON)).sum(1).min() > 0.999


def test_indexes_and_imports_are_kept_up_to_date(tuned):
    assert {each.title: each.code for each in tuned.neighbors("doctor")}["Dentist"] == COOKS
    index = tuned.titles.indexes[GENERAL]
    titles = read_titles(index)["title"]
    assert list(tuned.occupations)[index.rows["occupation"][titles.index_of("Dentist")]] == COOKS
    np.testing.assert_allclose(index.vectors.reconstruct_n(0, 500), tuned.embed(titles[:500]), atol=0.004)
    assert tuned.details(DEVELOPERS)["description"]


def test_exact_titles_outlast_later_steps(derive, tuned, official, monkeypatch):
    monkeypatch.setattr("training.finetune.general_titles", lambda model: general_titles(model)[::40])
    many = [[title, NURSES] for title in general_titles(tuned)[:200]]
    again = derive("finetune", [["title", "code"], ["N/A", COOKS], *many], base=tuned)
    assert "In a trial without" in again.printed
    last = derive("taxonomy", "import", official, base=derive("index", [["title"], ["Cook"]], base=again))
    assert last.normalize_columns(["Dentist", "N/A", many[0][0]]).code == [COOKS, COOKS, NURSES]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["Farmer", "Nov-13"]], r"'Nov-13' \(for 'Farmer'\).*dates"),
        ([["Cook", COOKS], ["COOK!", NURSES]], f"'Cook' is {COOKS} but 'COOK!' is {NURSES}.*--majority"),
        ([["Cook", ""], ["", COOKS]], "No row has both"),
    ],
)
def test_faults_are_named(derive, rows, message):
    with pytest.raises(JobnormError, match=message):
        derive("finetune", [["title", "code"], *rows])


@pytest.mark.parametrize(("codes", "winner"), [([COOKS, COOKS, NURSES], COOKS), ([COOKS, NURSES], NURSES)])
def test_the_majority_then_the_last_row_wins(normalizer, codes, winner):
    (correction,), _ = gather_corrections(normalizer, ["Cook"] * len(codes), codes, majority=True)
    assert list(normalizer.occupations)[correction.occupation] == winner
