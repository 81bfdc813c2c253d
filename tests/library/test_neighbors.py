import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobnorm import JobnormError, Normalizer
from jobnorm.text import clean_many
from jobnorm.titles import GENERAL, files_of


def keys(normalizer, *titles):
    return [family.key for family in normalizer.titles.families(clean_many(titles))]


def test_neighbours_are_related_and_in_order(normalizer):
    found = normalizer.neighbors("waitress")
    assert len(found) == 10
    assert "Waiter" in [each.title for each in found]
    similarities = [each.similarity for each in found]
    assert similarities == sorted(similarities, reverse=True)
    assert all(
        normalizer.occupations[each.code].name == each.occupation and each.count is None for each in found
    )


def test_similarity_is_that_of_embed(normalizer):
    found = normalizer.neighbors("truck driver")
    query, *vectors = normalizer.embed(["truck driver", *(each.title for each in found)])
    np.testing.assert_allclose(vectors @ query, [each.similarity for each in found], atol=0.01)


@pytest.mark.parametrize(
    "title", ["Software Engineer", "Sr. Software Engineers II", "Engineer, Software (Remote)"]
)
def test_no_variant_of_the_query_or_of_each_other(normalizer, title):
    titles = [each.title for each in normalizer.neighbors(title, k=100)]
    assert len(set(keys(normalizer, title, *titles))) == 101
    assert "Software Engineer" not in titles


def test_a_misspelled_query_finds_its_right_spelling(normalizer):
    assert "Software Engineer" in [each.title for each in normalizer.neighbors("sofware enginer")]


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Director of Sales", "SALES DIRECTORS", True),
        ("Secretary", "Senior Secretaries - Chicago", True),
        ("Project Manager", "Lead Project Mgr III", True),
        ("Sales Associate", "Sales Lead", False),
        ("911 Operator", "Operator", False),
        ("Waiter", "Waitress", False),
        ("Senior", "Intern", False),
    ],
)
def test_variants(normalizer, one, other, same):
    assert (len(set(keys(normalizer, one, other))) == 1) == same


@pytest.mark.parametrize("title", [None, "", "???", "软件工程师", "x" * 513])
def test_no_match_has_no_neighbours_or_canonical_title(normalizer, title):
    assert normalizer.neighbors(title) == []
    assert normalizer.normalize(title, include=["canonical_title"]).canonical_title is None


@pytest.mark.parametrize("k", [0, 101, 1.5])
def test_k_is_limited(normalizer, k):
    with pytest.raises(JobnormError, match="k must be"):
        normalizer.neighbors("nurse", k)


@given(st.text(max_size=40), st.integers(1, 100))
def test_there_are_k_neighbours_exactly_when_there_is_an_answer(normalizer, title, k):
    assert len(normalizer.neighbors(title, k)) == (k if normalizer.normalize(title).code else 0)


def test_canonical_titles_are_clean(normalizer):
    results = normalizer.normalize_many(["sr. sofware engineer II", "", "RN"], include=["canonical_title"])
    assert [each.canonical_title for each in results] == ["Software Engineer", None, "Registered Nurse"]


def test_every_occupation_has_titles_within_the_budget(normalizer):
    assert len(set(normalizer.titles.indexes[GENERAL].rows["occupation"])) == len(normalizer.occupations)
    assert sum(normalizer.folder.file(name).stat().st_size for name in files_of(GENERAL)) < 6e6


def test_coding_does_not_open_the_index():
    fresh = Normalizer.load()
    fresh.normalize("nurse")
    assert vars(fresh.titles).keys().isdisjoint(["indexes", "families"])
