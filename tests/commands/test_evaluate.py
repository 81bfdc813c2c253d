import json
import subprocess
import sys

import pytest

ROWS = [
    ("Registered Nurse", "29-1141.00"),
    ("Dental Hygienist", "31-9091,29-1292"),
    ("Electrician <b>", "47-2152"),
    ("Бухгалтер", "13-2011"),
    ("Retired", "none"),
]


@pytest.fixture
def evaluate(tmp_path):
    def evaluate(rows, *options):
        lines = ["\t".join(row) + "\n" for row in [("title", "codes"), *rows]]
        (tmp_path / "labels.tsv").write_text("".join(lines), encoding="utf-8")
        command = [sys.executable, "-m", "app", "evaluate", tmp_path / "labels.tsv", *options]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    return evaluate


def test_any_listed_code_is_right_and_no_answer_is_wrong(evaluate, normalizer):
    figures = json.loads(evaluate(ROWS, "--json").stdout)
    assert (figures["top_1"], figures["major_group"], figures["undecidable_not_matched"]) == (0.5, 0.75, 1)
    assert 0.2 < figures["calibration_error"] < 0.4  # Three sure answers, one of them wrong.
    assert figures["model"] == normalizer.model


def test_the_tables_and_the_report_show_the_confusion(evaluate, tmp_path):
    printed = evaluate(ROWS, "--report", tmp_path / "report.html").stdout
    report = (tmp_path / "report.html").read_text()
    assert "Coverage against precision" in printed
    assert "47-2111 Electricians" in printed
    assert "<circle" in report
    assert "Electrician &lt;b&gt;" in report


def test_a_code_that_became_a_date_is_named(evaluate):
    failed = evaluate([("Farm Manager", "Nov-13")])
    assert failed.returncode == 1
    assert "Nov-13" in failed.stderr
