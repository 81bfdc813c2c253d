import gzip
from base64 import b64decode
from io import BytesIO

import httpx
import numpy as np
import openpyxl
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from app.tables.coding import code_file
from app.tables.limits import UPLOAD
from app.web.neighbor_map import flatten
from app.web.review import Review
from app.web.upload_schemas import REVIEW_ROWS, CodedFile

TITLES = b"title,id\nDental Hygienist,007\n,8\nSpecialist II,9\n=1+1,10\nassociate,11\nPlumber,12\n"


def upload(client, content, **query):
    return client.post("/files", params=query, content=content)


def content_of(response):
    return b64decode(response.raise_for_status().json()["content"])


@pytest.mark.parametrize("path", ["/", "/docs", "/static/main.js"])
def test_pages_carry_the_policy_and_revalidate(client, path):
    response = client.get(path)
    assert "default-src 'none'" in response.headers["content-security-policy"]
    assert "unsafe" not in response.headers["content-security-policy"]
    assert client.get(path, headers={"If-None-Match": response.headers["etag"]}).status_code == 304


@pytest.mark.parametrize("name", ["nothing.js", "..%2Froutes.py", "%2e%2e", "a%00b"])
def test_only_static_files_are_served(client, name):
    response = client.get(f"/static/{name}")
    assert (response.status_code, list(response.json())) == (404, ["detail"])


@pytest.mark.parametrize(("title", "k", "count"), [("waitress", 1, 2), ("waitress", 100, 101), ("", 5, 0)])
def test_the_map_is_neighbors_with_positions(client, title, k, count):
    answer = client.get("/neighbors/map", params={"title": title, "k": k}).json()
    assert len(answer.pop("positions")) == count
    assert answer == client.get("/neighbors", params={"title": title, "k": k}).json()


@given(arrays(np.float32, st.tuples(st.integers(2, 12), st.just(6)), elements=st.floats(-1, 1, width=32)))
def test_positions_stay_in_the_unit_square(vectors):
    positions = np.array(flatten(vectors))
    assert positions.shape == (len(vectors), 2)
    assert ((positions >= 0) & (positions <= 1)).all()


def test_similar_titles_lie_together(normalizer):
    titles = ["waiter", "waitress", "truck driver", "CDL truck driver", "dentist"]
    points = np.array(flatten(normalizer.embed(titles)))
    distances = np.linalg.norm(points[:, None] - points, axis=2) + 9 * np.eye(5)
    assert distances.argmin(axis=1).tolist()[:4] == [1, 0, 3, 2]


def test_an_upload_is_coded_as_the_command_codes_it(client, normalizer, tmp_path):
    (tmp_path / "in.csv").write_bytes(TITLES)
    summary = code_file(normalizer, tmp_path / "in.csv", tmp_path / "out.csv")
    response = upload(client, TITLES, for_excel=False)
    assert content_of(response) == (tmp_path / "out.csv").read_bytes()
    answer = CodedFile.model_validate_json(response.content)
    assert answer.statuses == {status: summary.statuses[status] for status in answer.statuses}
    statuses = [row.status for row in answer.review]
    assert statuses == sorted(statuses, key=["uncertain", "no_match", "matched"].index)
    assert sorted(row.row for row in answer.review) == [1, 2, 3, 4, 5, 6]


def test_a_download_holds_no_formula_by_default(client):
    assert b"\n'=1+1," in content_of(upload(client, TITLES))


def test_a_header_alone_has_nothing_to_review(client):
    answer = upload(client, b"title,id\n").json()
    assert (answer["rows"], answer["review"]) == (0, [])


def test_review_keeps_the_most_doubtful_rows_of_every_batch():
    review = Review()
    for start, status in [(0, "matched"), (1000, "uncertain"), (2000, "matched")]:
        rows = np.arange(start, start + 1000)
        review.watch(
            pl.DataFrame({"row": rows, "title": "x", "status": status, "confidence": 1 - rows / 3000})
        )
    assert review.rows["row"].to_list() == list(range(1999, 1999 - REVIEW_ROWS, -1))


@pytest.mark.parametrize(
    ("name", "expected"),
    [("a.b.TSV", "a.b-coded.tsv"), ("../x/staff", "staff-coded.csv"), ("a.xlsm", "a-coded.xlsx")],
)
def test_the_result_is_named_after_the_upload(client, name, expected):
    assert upload(client, TITLES, name=name).json()["name"] == expected


def test_gzip_comes_back_gzipped(client):
    packed = content_of(upload(client, gzip.compress(TITLES), name="a.csv.gz"))
    assert gzip.decompress(packed) == content_of(upload(client, TITLES))


def test_a_workbook_with_several_sheets_lists_them(client):
    book, saved = openpyxl.Workbook(), BytesIO()
    for name, title in [("North", "Plumber"), ("South", "Dental Hygienist")]:
        sheet = book.create_sheet(name)
        sheet.append(["job title"])
        sheet.append([title])
    book.remove(book.worksheets[0])
    book.save(saved)
    assert upload(client, saved.getvalue(), name="a.xlsx").json()["choices"] == {"sheet": ["North", "South"]}
    coded = content_of(upload(client, saved.getvalue(), name="a.xlsx", sheet="South"))
    assert openpyxl.load_workbook(BytesIO(coded)).active["B2"].value == "29-1292.00"


def test_a_file_that_unpacks_past_the_limit_is_refused(client):
    megabyte = gzip.compress(b"title\n" + bytes(2**20))
    response = upload(client, megabyte * (int(UPLOAD.unpacked_bytes) // 2**20 + 1))
    assert response.status_code == 413
    assert "unpacks" in response.json()["detail"]


def test_no_upload_is_left_on_disk(serve, tmp_path):
    with httpx.Client(
        base_url=serve(env={"TMPDIR": str(tmp_path)}).url, trust_env=False, timeout=120
    ) as client:
        before = set(tmp_path.iterdir())
        bodies = [TITLES, b"a,b\n1,2\n", b"", b"PK\x03\x04 cut short"]
        assert [upload(client, body).status_code for body in bodies] == [200, 422, 422, 422]
    assert set(tmp_path.iterdir()) == before
