import json

import httpx
from typer.testing import CliRunner

from app.cli import build


def normalize(*args):
    run = CliRunner().invoke(build(["normalize"]), ["normalize", *args], catch_exceptions=False)
    assert run.exit_code == 0
    return run.stdout.splitlines()


def test_a_table_has_a_line_per_title():
    headings, developer, empty = normalize("senior software developer" + " remote" * 9, "")
    assert headings.split() == ["Title", "Code", "Occupation", "Confidence", "Status", "Seniority"]
    assert "15-1252.00  Software Developers" in developer
    assert "no_match (empty)" in empty


def test_top_k_adds_alternatives_to_the_table():
    assert len(normalize("welder", "--top-k", "4")) == 5


def test_a_title_stays_text_in_the_table():
    _, row = normalize("[/bold]cook :pizza: \x1b[2J\n\udcff")
    assert row.startswith("[/bold]cook :pizza:  [2J ")


def test_json_lines_are_what_the_service_answers(server):
    titles = ["registered nurse", "café \udcff"]
    body = json.dumps({"titles": titles, "include": ["hierarchy"], "min_confidence": 1})
    results = httpx.post(f"{server}/normalize/batch", content=body, timeout=120).json()["results"]
    lines = normalize(*titles, "--json", "--include", "hierarchy", "--min-confidence", "1")
    assert list(map(json.loads, lines)) == results
