from random import Random

import numpy as np
import pytest

from jobnorm import JobnormError
from taxonomy.custom import ESCO_URI
from training.sources import read_jobs

FAMILIES = {"001": ("Software", "15-1252"), "002": ("Nursing", "29-1141"), "003": ("Driving", "53-3032")}


def written(start):
    titles = sorted({title for codes, each, _ in read_jobs() if codes[0].startswith(start) for title in each})
    return Random(0).sample(titles, len(titles))


TAXONOMY = [
    ["code", "name", "examples"],
    *([code, name, "|".join(written(soc)[:15])] for code, (name, soc) in FAMILIES.items()),
]
UNSEEN = [(title, code) for code, (_, soc) in FAMILIES.items() for title in written(soc)[15:45]]
UNCOVERED = [title for major in ("23", "35", "39", "47") for title in written(major)[:40]]


@pytest.fixture(scope="module")
def families(derive, official):
    own = derive("index", [["title", "count"], ["Java Developer", 5], ["ICU Nurse", 2]])
    return derive(
        "taxonomy", "build", TAXONOMY, "--name", "Ours", base=derive("taxonomy", "import", official, base=own)
    )


def test_unseen_titles_get_their_family(families):
    results = families.normalize_many([title for title, _ in UNSEEN])
    assert np.mean([result.code == code for result, (_, code) in zip(results, UNSEEN, strict=True)]) > 0.9
    assert np.mean([result.confidence or 0 for result in results]) > 0.6
    assert (results[0].soc_code, len(results[0].alternatives)) == (None, 2)
    assert families.manifest["taxonomy"]["name"] == "Ours"


def test_titles_outside_the_taxonomy_are_not_trusted(families):
    results = families.normalize_many(UNCOVERED)
    assert np.mean([result.status == "matched" for result in results]) < 0.03
    assert np.mean([result.confidence or 0 for result in results]) < 0.2


def test_names_and_examples_get_their_own_code(families):
    for code, name, examples in TAXONOMY[1:]:
        assert {each.code for each in families.normalize_many([name, *examples.split("|")])} == {code}
        assert families.details(code)["titles"] == examples.split("|")


def test_indexes_take_the_new_codes_and_official_files_no_longer_apply(derive, families, official):
    found = {(each.title, each.code, each.count) for each in families.neighbors("engineer")}
    assert found == {("Java Developer", "001", 5), ("ICU Nurse", "002", 2)}
    assert (
        families.normalize("sr truck driver", include=["canonical_title"]).canonical_title == "Truck Driver"
    )
    with pytest.raises(JobnormError, match="no crosswalks"):
        families.normalize("nurse", include=["crosswalks"])
    with pytest.raises(JobnormError, match="this model codes to Ours"):
        derive("taxonomy", "import", official, base=families)


def test_finetuning_adds_to_the_averages(derive, families):
    taught, others = written("35-2")[:30], written("35-2")[30:60]
    tuned = derive("finetune", [["title", "code"], *([title, "003"] for title in taught)], base=families)
    assert {each.code for each in tuned.normalize_many(taught + written("53-3032")[:15])} == {"003"}
    before, after = (np.mean(model.coder(others).ranking.cosines) for model in (families, tuned))
    assert after > before + 0.05
    assert np.mean([each.code == "003" for each in tuned.normalize_many(others)]) > 0.9


def test_too_few_examples_are_never_matched_and_esco_reads_as_shipped(derive):
    rows = [
        ["conceptType", "conceptUri", "preferredLabel", "altLabels", "description", "code"],
        ["Occupation", f"{ESCO_URI}a", "cook", "line cook\ngrill cook", "Cooks cook.", "5120.1"],
        ["Occupation", f"{ESCO_URI}b", "plumber", "", "", "7126.8"],
    ]
    model = derive("taxonomy", "build", rows)
    result = model.normalize("restaurant cook")
    assert (result.code, result.status) == (f"{ESCO_URI}a", "uncertain")
    assert result.confidence < 0.7
    assert "cannot be measured" in model.printed
    assert model.details(result.code) == {"description": "Cooks cook.", "titles": ["line cook", "grill cook"]}


def test_labelled_titles_set_the_confidence(derive):
    """Half of these labels disagree with the examples, which the confidence must show."""
    one_a_row = [[code, name, title] for code, name, titles in TAXONOMY[1:] for title in titles.split("|")]
    taxonomy = [["ID", "Name", "Title"], *one_a_row]
    labelled = [
        ["title", "code"],
        *([title, code if at % 2 else ""] for at, (title, code) in enumerate(UNSEEN)),
    ]
    model = derive("taxonomy", "build", taxonomy, "--labelled", labelled)
    confidences = [each.confidence or 0 for each in model.normalize_many([title for title, _ in UNSEEN])]
    assert np.mean(confidences) == pytest.approx(0.5, abs=0.08)
    with pytest.raises(JobnormError, match="needs 50 distinct labelled titles"):
        derive("taxonomy", "build", taxonomy, "--labelled", labelled[:9])
