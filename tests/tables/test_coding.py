import gzip
import json
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from app.tables import coding
from app.tables.answers import Answers
from app.tables.coding import code_file
from app.tables.reading import Column, read_columns
from jobnorm import JobnormError
from jobnorm.columns import ADDED

TYPED = pl.DataFrame(
    {
        "title": pl.Series(["nurse", None], dtype=pl.Categorical),
        "id": pl.Series([2**60, None], dtype=pl.UInt64),
        "pay": [Decimal("1.50"), None],
        "rate": [float("nan"), 0.1],
        "born": [date(1850, 1, 2), None],
        "seen": [datetime(2020, 1, 2, tzinfo=UTC), None],
        "shift": [timedelta(hours=8), None],
        "tags": [["a", "é"], []],
        "boss": [{"name": "Ann"}, None],
        "photo": [b"\xff", None],
        "nothing": [None, None],
    }
)


def test_rows_stay_as_typed_and_get_the_library_s_answers(coded, people, normalizer):
    header, *rows = coded(people)
    assert header == ["id", "name", "job title", "region", "rate", *ADDED]
    assert rows[0][:6] == ["007", "Person A", "Sr. Software Eng", "NA", "1.50", "15-1252.00"]
    assert [row[0] for row in rows] == ["007", "008", "008", "010", "011", "012"]
    for row, result in zip(rows, normalizer.normalize_many(row[2] for row in rows), strict=True):
        assert row[5:] == [str(getattr(result, field) or "") for field in ADDED.values()]
    assert (coded.summary.rows, coded.summary.reasons) == (6, {"empty": 1})


@pytest.mark.parametrize("ending", ["csv.gz", "tsv", "xlsx", "jsonl", "jsonl.gz", "parquet"])
def test_every_format_reads_back_and_a_second_run_loses_nothing(coded, people, normalizer, tmp_path, ending):
    code_file(normalizer, people, tmp_path / f"once.{ending}")
    once, twice = coded(people), coded(tmp_path / f"once.{ending}")
    assert [row[:11] for row in twice] == once
    assert twice[0][11:] == [f"{name}_2" for name in ADDED]


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet"])
def test_a_header_alone_gives_a_header(saved, normalizer, tmp_path, ending):
    assert code_file(normalizer, saved("id,title\n"), tmp_path / f"out.{ending}").rows == 0
    assert read_columns(tmp_path / f"out.{ending}", Column(["onet_code"])) == [[]]


def test_odd_headers_and_ragged_rows_lose_nothing(coded, saved):
    rows = coded(saved(",title,a,a,Seniority\n1,nurse\n2,nurse,x,y,9 years,,extra\n"))
    assert rows[0] == ["", "title", "a", "a", "Seniority", "", "", *list(ADDED)[:-1], "seniority_2"]
    assert rows[1][:8] == ["1", "nurse", "", "", "", "", "", "29-1141.00"]
    assert rows[2][:8] == ["2", "nurse", "x", "y", "9 years", "", "extra", "29-1141.00"]
    assert "more cells than the header" in coded.summary.notes[0]


def test_parquet_keeps_its_types(normalizer, tmp_path, coded):
    TYPED.write_parquet(tmp_path / "in[1].parquet")
    for ending in ("parquet", "jsonl", "xlsx"):
        code_file(normalizer, tmp_path / "in[1].parquet", tmp_path / f"out.{ending}")
        assert read_columns(tmp_path / f"out.{ending}", Column(["id"])) == [[str(2**60), ""]]
    assert_frame_equal(pl.read_parquet(tmp_path / "out.parquet").drop(*ADDED), TYPED)
    assert coded(tmp_path / "in[1].parquet")[1][7:10] == ['["a", "é"]', '{"name": "Ann"}', "ff"]


def test_json_lines_keep_every_character(normalizer, saved, tmp_path, coded):
    lines = ['{"title": "nurse", "n": 1.50, "x": {"a": [1]}}', "{ }", r'{"n": "007", "title": "cook \ud800"}']
    source = saved("\r\n\r\n".join(lines), "in.jsonl")
    code_file(normalizer, source, tmp_path / "out.jsonl")
    written = (tmp_path / "out.jsonl").read_text().splitlines()
    assert [json.loads(line)["onet_reason"] for line in written[:2]] == [None, "empty"]
    assert all(new.startswith(old.rstrip(" }")) for old, new in zip(lines, written, strict=True))
    assert [row[1] for row in coded(source)] == ["n", "1.5", "", "007"]


def test_options_reach_the_library(coded, saved):
    source = saved(f"work,about\nnurse,{'x' * 50_001}\nnurse,wards\n{'x' * 600},\n")
    rows = coded(source, column="work", description_column="about", min_confidence=0)
    assert [row[5:7] for row in rows[1:]] == [
        ["no_match", "too_long"],
        ["matched", ""],
        ["no_match", "too_long"],
    ]


def test_csv_is_as_typed_unless_it_is_for_excel(coded, saved):
    source = saved("title,pay\n=1+1,-1.5\n-cook,@x\n")
    assert [row[:2] for row in coded(source)] == [["title", "pay"], ["=1+1", "-1.5"], ["-cook", "@x"]]
    assert "--for-excel" in coded.summary.notes[0]
    guarded = [["\ufefftitle", "pay"], ["'=1+1", "-1.5"], ["'-cook", "'@x"]]
    assert [row[:2] for row in coded(source, for_excel=True)] == guarded


def test_the_input_is_never_overwritten(normalizer, saved, tmp_path):
    source = saved(gzip.compress(b"title\nnurse\n"), "in.csv.gz")
    (tmp_path / "link.csv").symlink_to(source)
    for target in (source, tmp_path / "link.csv"):
        with pytest.raises(JobnormError, match="overwrite the input"):
            code_file(normalizer, source, target)
    assert gzip.decompress(source.read_bytes()) == b"title\nnurse\n"


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet"])
def test_an_interrupted_run_leaves_the_old_output(normalizer, people, saved, tmp_path, ending):
    def interrupt(done, total):
        raise KeyboardInterrupt

    target = saved("old", f"out.{ending}")
    with pytest.raises(KeyboardInterrupt):
        code_file(normalizer, people, target, progress=interrupt)
    assert list(tmp_path.iterdir()) == [target]
    assert target.read_text() == "old"


def test_progress_and_answers_come_in_order(coded, saved, monkeypatch):
    monkeypatch.setattr(coding, "_BATCH_ROWS", 1)
    monkeypatch.setattr("app.tables.delimited._BLOCK_SIZE", 1)
    steps, runs = [], []
    coded(saved("title\nnurse\ncook\nnurse\n"), progress=lambda *step: steps.append(step), watch=runs.append)
    assert steps == [(1, 3), (2, 3), (3, 3)]
    assert pl.concat(runs)["row", "title"].rows() == [(1, "nurse"), (2, "cook"), (3, "nurse")]


def test_remembered_answers_are_right_and_bounded(normalizer):
    answers = Answers(normalizer, None, max_bytes=1000)
    for number in range(20):
        titles = ["nurse", f"cook {number}", None, f"welder {number // 2}", "nurse"]
        expected = normalizer.normalize_columns(titles)
        found = answers(pl.Series(titles)).to_dict(as_series=False)
        assert found == {field: getattr(expected, field) for field in ADDED.values()}
        assert answers.known["title"].is_unique().all()
        assert answers.known.height < 16
