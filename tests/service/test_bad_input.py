import json
import socket
from contextlib import suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

any_text = st.text(st.characters(exclude_categories=()), max_size=30)
any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | any_text,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["title", "description", "id"]) | any_text, inner, max_size=3)
    ),
    max_leaves=6,
)
fields = st.sampled_from(["title", "titles", "description", "top_k", "min_confidence", "include"])


def detail(response, status):
    assert (response.status_code, list(response.json())) == (status, ["detail"])
    return response.json()["detail"]


@pytest.mark.parametrize(
    ("path", "body", "named"),
    [
        ("", "{}", "title: Field required"),
        ("", '{"title": 7}', "title: "),
        ("", '{"title": NaN}', "title: "),
        ("", '{"title": "a", "colour": 1}', "colour: "),
        ("", '{"title": "a", "top_k": 101}', "top_k: Input should be less than or equal to 100"),
        ("", '{"title": "a", "top_k": true}', "top_k: "),
        ("", '{"title": "a", "min_confidence": NaN}', "min_confidence: "),
        ("", '{"title": "a", "include": ["\\ud800"]}', "include.0: "),
        ("", '{"title": "nurse", "include": ["crosswalks"]}', "crosswalks"),
        ("", "", "Not valid JSON"),
        ("", b'{"title": "\xff"}', "UTF-8"),
        ("", "[]", "JSON object"),
        pytest.param("", '{"top_k": ' + "9" * 5000 + "}", "Not valid JSON", id="long number"),
        pytest.param("", "[" * 50_000, "nested too deeply", id="deep"),
        ("/batch", '{"titles": "nurse"}', "titles: "),
        ("/batch", '{"titles": ["a", 7]}', "titles.1: "),
        ("/batch", '{"titles": [{"id": [1]}]}', "titles.0.id: Input should be a string or a number"),
        ("/batch", '{"titles": [{"id": 1e999}]}', "titles.0.id: "),
        ("/batch", '{"titles": [{"name": "a"}]}', "titles.0.name: "),
        ("/batch", '{"titles": ["nurse"], "include": ["crosswalks"]}', "crosswalks"),
        pytest.param("/batch", json.dumps({"titles": ["a"] * 10_001}), "at most 10000", id="one too many"),
        pytest.param("/batch", '{"titles": [' + "[]," * 5_000_000 + "0]}", "Too many JSON", id="lists"),
        pytest.param("/batch", '{"titles": [' + '"",' * 5_000_000 + "0]}", "Too many JSON", id="strings"),
    ],
)
def test_a_bad_body_is_a_422_that_names_the_cause(client, path, body, named):
    assert named in detail(client.post(f"/normalize{path}", content=body), 422)


@pytest.mark.parametrize(
    ("path", "status", "named"),
    [
        ("/neighbors", 422, "title: "),
        ("/neighbors?title=a&k=0", 422, "k: "),
        ("/neighbors?title=a&top_k=3", 422, "top_k: "),
        ("/occupations/00-0000", 404, "code: "),
        ("/nowhere", 404, "Not Found"),
        ("/normalize", 405, "Not Allowed"),
    ],
)
def test_other_errors_have_the_same_shape(client, path, status, named):
    assert named in detail(client.get(path), status)


def test_punctuation_inside_strings_is_not_counted_as_values(client):
    items = [{"title": "cook\\", "description": '"[{,:\\' * 8000}] * 20
    assert len(client.post("/normalize/batch", json={"titles": items}).json()["results"]) == 20


@pytest.mark.parametrize("chunked", [False, True])
def test_an_oversized_body_is_refused(client, chunked):
    chunks = [b" " * 2**20] * 17
    assert "16 MB" in detail(
        client.post("/normalize", content=iter(chunks) if chunked else b"".join(chunks)), 413
    )


def test_a_chunked_body_within_the_limit_is_read(client):
    assert client.post("/normalize", content=iter([b'{"title":', b'"cook"}'])).json()["title"] == "cook"


def test_an_endless_header_is_cut_off(client):
    with socket.create_connection(("127.0.0.1", client.base_url.port), timeout=60) as connection:
        connection.sendall(b"GET /health HTTP/1.1\r\nx-long: ")
        with suppress(ConnectionError):
            connection.sendall(b"a" * 2**22)
        assert b'{"detail":"Not valid HTTP, or the URL and headers are over 64 KB."}' in connection.recv(1000)


@given(any_text, any_text)
@example("nurse\0", "\0")
@example("\ud800 nurse", "\udfff")
def test_any_text_is_answered_and_echoed(client, title, other):
    title, other = json.loads(json.dumps([title, other]))  # JSON joins surrogates that make a pair.
    item = {"title": title, "description": other}
    single = client.post("/normalize", content=json.dumps(item | {"include": ["hierarchy"]})).json()
    batch = client.post(
        "/normalize/batch", content=json.dumps({"titles": [title, item | {"id": other}]})
    ).json()
    assert [single["title"], *(each["title"] for each in batch["results"])] == [title] * 3
    assert batch["results"][1]["id"] == other


@given(st.dictionaries(fields | any_text, any_json, max_size=3), st.lists(any_json, max_size=2))
@example({"\ud800": 1}, [{"\ud800": 1}])
def test_no_json_is_a_500(client, body, titles):
    assert client.post("/normalize", content=json.dumps({"title": "cook"} | body)).status_code in (200, 422)
    assert client.post("/normalize/batch", content=json.dumps({"titles": titles} | body)).status_code in (
        200,
        422,
    )


@given(st.binary(max_size=20))
def test_no_bytes_in_a_url_are_a_500(client, raw):
    escaped = "".join(f"%{byte:02x}" for byte in raw)
    assert client.get(f"/neighbors?title={escaped}").status_code == 200
    assert client.get(f"/occupations/x{escaped}").status_code == 404
