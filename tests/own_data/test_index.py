import subprocess
import sys
from random import Random

import faiss
import numpy as np
import pytest

from jobnorm import JobnormError, ModelError, Normalizer
from jobnorm.titles import OWN
from training.index import index_titles
from training.titles import general_titles, read_titles

TITLES = [
    ["Job Title", "Count"],
    ["SOFTWARE ENGINEER", "1,200"],
    ["Software Engineer", "30"],
    ["Senior Software Engineer II", "4"],
    ["Java Developer", ""],
    ["Java Developer", "2.0"],
    ["Café Barista", "7"],
    ["???", "9"],
    ["", ""],
]


@pytest.fixture(scope="module")
def indexed(derive):
    return derive("index", TITLES)


def test_neighbours_are_the_users_titles_with_the_counts_of_their_variants(indexed):
    found = {each.title: each.count for each in indexed.neighbors("python developer")}
    assert found == {"Software Engineer": 1234, "Java Developer": 3, "Café Barista": 7}
    assert "Indexed 3 of 6 distinct titles: 1 name no job" in indexed.printed


def test_canonical_titles_are_the_users_own_where_the_occupation_has_any(indexed):
    results = indexed.normalize_many(["software developer", "registered nurse"], include=["canonical_title"])
    assert results[0].canonical_title in ("Software Engineer", "Java Developer")
    assert results[1].canonical_title == "Registered Nurse"


def test_a_second_index_replaces_the_first(derive, indexed):
    again = derive("index", [["title"], ["Plumber"]], base=indexed)
    assert [(each.title, each.count) for each in again.neighbors("nurse")] == [("Plumber", 1)]
    assert [step["command"] for step in again.manifest["history"]] == ["index", "index"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["title", "count"], ["Cook", "1.200"]], "count of 'Cook' is '1.200'"),
        ([["title", "count"], ["Cook", "-3"]], "whole number"),
        ([["title"], ["12345"]], "names a job"),
        ([["title"]], "names a job"),
        ([["who", "what"], ["Ann", "Cook"]], "--column"),
    ],
)
def test_faults_are_named(derive, rows, message):
    with pytest.raises(JobnormError, match=message):
        derive("index", rows)


def test_a_model_is_never_overwritten(normalizer, indexed):
    with pytest.raises(JobnormError, match="already exists"):
        index_titles(normalizer, indexed.folder.path, ["Cook"], [1])


def test_a_large_index_is_approximate_yet_finds_the_nearest(normalizer, tmp_path, monkeypatch):
    monkeypatch.setattr("training.titles.FLAT_TITLES", 1500)
    titles = Random(0).sample(general_titles(normalizer), 5100)
    index_titles(normalizer, tmp_path / "large", titles[100:], [1] * 5000)
    model = Normalizer.load(tmp_path / "large")
    index, queries = model.titles.indexes[OWN], model.embed(titles[:100])
    assert isinstance(index.vectors, faiss.IndexIVF)
    exact = (queries @ model.embed(read_titles(index)["title"]).T).argsort()[:, -10:]
    hits = [np.isin(wanted, index.search(query, 10)[1]) for query, wanted in zip(queries, exact, strict=True)]
    assert np.mean(hits) >= 0.95
    canonical = [
        each.canonical_title for each in model.normalize_many(titles[100:200], include=["canonical_title"])
    ]
    assert np.mean([one == other for one, other in zip(canonical, titles[100:200], strict=True)]) > 0.9


def test_the_index_is_checksummed(derive):
    path = derive("index", TITLES).folder.file(f"{OWN}.faiss")
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(ModelError, match=path.name):
        Normalizer.load(path.parent)


def test_only_training_g_needs_the_train_extra():
    modules = ", ".join(f"training.{name}" for name in ("index", "enrich", "retarget", "finetune"))
    script = f"import sys, {modules}; assert not {{'torch', 'sklearn', 'gensim', 'onnx'}} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
