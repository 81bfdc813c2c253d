from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import pytest

from app.service.answers import neighbors_fields
from jobnorm import Neighbor

OPTIONAL = {"canonical_title", "hierarchy", "crosswalks"}


def plain(result):
    return {name: value for name, value in asdict(result).items() if name not in OPTIONAL}


def test_normalize_gives_the_librarys_result(client, normalizer):
    answer = client.post("/normalize", json={"title": "Senior Registered Nurse"}).json()
    assert answer == plain(normalizer.normalize("Senior Registered Nurse"))
    assert (answer["soc_code"], answer["seniority"], len(answer["alternatives"])) == ("29-1141", "senior", 2)


@pytest.mark.parametrize(("line", "status"), [(0, "matched"), (1, "uncertain")])
def test_min_confidence_moves_the_line(client, line, status):
    assert (
        client.post("/normalize", json={"title": "analyst", "min_confidence": line}).json()["status"]
        == status
    )
    batch = client.post("/normalize/batch", json={"titles": ["analyst"], "min_confidence": line}).json()
    assert batch["results"][0]["status"] == status


def test_only_the_included_fields_appear(client):
    answer = client.post("/normalize", json={"title": "registered nurse", "include": ["hierarchy"]}).json()
    assert OPTIONAL & answer.keys() == {"hierarchy"}
    assert answer["hierarchy"][0]["code"] == "29-0000"
    batch = client.post("/normalize/batch", json={"titles": [""], "include": ["canonical_title"]}).json()
    assert batch["results"][0]["canonical_title"] is None


@pytest.mark.parametrize("body", [{"title": "a" * 513}, {"title": "nurse", "description": "a," * 200_000}])
def test_long_text_is_a_result_not_an_error(client, body):
    assert client.post("/normalize", json=body).json()["reason"] == "too_long"
    assert (
        client.post("/normalize/batch", json={"titles": [body]}).json()["results"][0]["reason"] == "too_long"
    )


def test_a_batch_mixes_strings_nulls_and_items(client):
    titles = [
        "nurse",
        None,
        {"title": "welder", "id": "007"},
        {"title": None, "id": 2**70},
        {"title": "cook"},
    ]
    results = client.post("/normalize/batch", json={"titles": titles}).json()["results"]
    assert [result["title"] for result in results] == ["nurse", "", "welder", "", "cook"]
    assert [result.get("id", "none") for result in results] == ["none", "none", "007", 2**70, "none"]
    assert results[1]["reason"] == "empty"


@pytest.mark.parametrize("count", [0, 1, 129, 10_000])
def test_a_batch_keeps_its_order_across_slices(client, normalizer, count):
    titles = [f"{('nurse', 'welder', 'cook')[number % 3]} {number}" for number in range(count)]
    items = [{"title": title, "description": None, "id": number} for number, title in enumerate(titles)]
    results = client.post("/normalize/batch", json={"titles": items}).json()["results"]
    assert [(each["id"], each["title"]) for each in results] == list(enumerate(titles))
    assert [each["code"] for each in results[-200:]] == normalizer.normalize_columns(titles[-200:]).code


def test_concurrent_callers_each_get_their_own_answer(client):
    def ask(number):
        answer = client.post("/normalize", json={"title": f"welder {number}", "top_k": number % 3 + 1}).json()
        return answer["title"], len(answer["alternatives"])

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(ask, range(96))) == [(f"welder {number}", number % 3) for number in range(96)]


def test_neighbors_are_the_librarys(client, normalizer):
    answer = client.get("/neighbors", params={"title": "waitress", "k": 4}).json()
    assert [each["title"] for each in answer["neighbors"]] == [
        n.title for n in normalizer.neighbors("waitress", 4)
    ]
    assert [list(each) for each in answer["neighbors"]] == [["title", "similarity", "code", "occupation"]] * 4
    assert client.get("/neighbors?title=").json() == {"title": "", "neighbors": [], "model": normalizer.model}


def test_a_neighbors_count_appears_when_it_has_one():
    assert neighbors_fields("a", [Neighbor("b", 0.5, "1", "c", 7)], "m")["neighbors"][0]["count"] == 7


def test_occupations(client, normalizer):
    listed = client.get("/occupations").json()["occupations"]
    assert [each["code"] for each in listed] == list(normalizer.occupations)
    one = client.get("/occupations/15-1252.00").json()
    assert (one["occupation"], one["hierarchy"][0]["code"]) == ("Software Developers", "15-0000")
    assert client.get("/occupations/15-1252").json() == one


def test_health_and_model(client, normalizer):
    assert client.get("/health").json() == {"status": "ok", "model": normalizer.model}
    assert client.get("/model").json() == normalizer.manifest
