import json

from typer.testing import CliRunner

from app.cli import build


def neighbors(*args):
    return CliRunner().invoke(build(["neighbors"]), ["neighbors", *args], catch_exceptions=False)


def test_the_table_and_json_list_the_librarys_neighbors(normalizer):
    titles = [each.title for each in normalizer.neighbors("waitress", 3)]
    headings, *rows = neighbors("waitress", "-k", "3").stdout.splitlines()
    assert headings.split() == ["Title", "Similarity", "Code", "Occupation"]
    assert [row.split("  ")[0] for row in rows] == titles
    answer = json.loads(neighbors("waitress", "-k", "3", "--json").stdout)
    assert [each["title"] for each in answer["neighbors"]] == titles


def test_no_match_says_why():
    run = neighbors("")
    assert (run.exit_code, run.stdout) == (0, "")
    assert "no_match (empty)" in run.stderr
