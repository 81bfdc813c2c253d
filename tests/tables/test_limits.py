import gzip
import zipfile

import openpyxl
import polars as pl
import pytest

from app.tables.limits import UPLOAD, Limits, TooLargeError

SMALL = Limits(unpacked_bytes=100_000, rows=1000, cells=5000)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("title\n" + "x" * 200_000, "100,000 bytes"),
        ("id,title\n" + "\n" * 1001, "1,000 rows"),
        ("title" + ",x" * 100 + "\n" + "cook\n" * 100, "5,000 cells"),
        ('{"title": 1}\n' * 1001, "1,000 rows"),
        ("".join(f'{{"key {number}": 1}}\n' for number in range(100)), "5,000 cells"),
    ],
    ids=range(5),
)
def test_text_past_a_limit_is_refused(coded, saved, text, limit):
    with pytest.raises(TooLargeError, match=limit):
        coded(saved(gzip.compress(text.encode())), limits=SMALL)


@pytest.mark.parametrize(
    "columns",
    [
        {"title": ["cook"] * 1001},
        {"title": ["x" * 200_000]},
        {"title": ["x" * 1000] * 500},
        {"title": pl.Series(["x" * 1000] * 500, dtype=pl.Categorical)},
        {"title": ["cook"], "zeros": [[0] * 50_000]},
        {"title": ["cook"], "notes": [[{"text": "x" * 1000}] * 500]},
    ],
)
def test_parquet_past_a_limit_is_refused(coded, tmp_path, columns):
    pl.DataFrame(columns).write_parquet(tmp_path / "in.parquet", statistics=False)
    assert (tmp_path / "in.parquet").stat().st_size < 5000
    with pytest.raises(TooLargeError):
        coded(tmp_path / "in.parquet", limits=SMALL)


def test_parquet_within_the_limits_is_coded(coded, tmp_path):
    frame = pl.DataFrame({"title": ["cook"] * 40, "tags": [[{"a": 1.5, "b": True}]] * 40})
    frame.write_parquet(tmp_path / "in.parquet", row_group_size=2)
    assert len(coded(tmp_path / "in.parquet", limits=SMALL)) == 41


@pytest.mark.parametrize(("size", "limits"), [(200_000, SMALL), (2_000_000, UPLOAD)])
def test_a_workbook_that_unpacks_hugely_is_refused(coded, workbook, size, limits):
    source = workbook(Staff=[["title"], ["cook"]])
    assert len(coded(source, limits=limits)) == 2
    with zipfile.ZipFile(source, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/more.xml", " " * size)
    with pytest.raises(TooLargeError, match="unpacks to more than"):
        coded(source, limits=limits)


def test_one_cell_far_away_is_refused(coded, workbook):
    source = workbook(Staff=[["title"], ["cook"]])
    book = openpyxl.load_workbook(source)
    book.active["XFD1000"] = "x"
    book.save(source)
    with pytest.raises(TooLargeError, match="cells"):
        coded(source, limits=UPLOAD)
