import csv

import pytest
from typer.testing import CliRunner

from app.cli import build
from jobnorm import Normalizer

ESCO = "http://data.europa.eu/esco/occupation/"
OFFICIAL = {
    "onet/Occupation Data.csv": [
        ["O*NET-SOC Code", "Title", "Description"],
        ["15-1252.00", "Software Developers", "They write programs."],
    ],
    "onet/Job Titles.csv": [["O*NET-SOC Code", "Job Title"], ["15-1252.00", "Code Wrangler"]],
    "soc_2018_direct_match_title_file.csv": [
        ["2018 SOC Code", "2018 SOC Direct Match Title"],
        ["15-1252", "Program Smith"],
    ],
    "soc_2010_to_2018_crosswalk.csv": [
        ["A banner"],
        ["2010 SOC Code", "2010 SOC Title", "2018 SOC Code", "2018 SOC Title"],
        ["15-1132", "Applications (#)", "15-1252", "Software Developers (##)"],
        ["15-1133", "Systems (#)", "15-1252", "Software Developers (##)"],
    ],
    "ISCO_SOC_Crosswalk.csv": [
        ["ISCO-08 Code", "ISCO-08 Title EN", "2010 SOC Code"],
        ["0110", "First", "15-1132"],
        ["2512", "Second", "15-1132"],
        ["2512", "Second", "15-1133"],
    ],
    "crosswalk_esco_onet.csv": [
        ["O*NET Id", "ESCO or ISCO URI", "ESCO or ISCO Title", "Type of Match"],
        ["15-1252.00", f"{ESCO}b", "architect", "broadMatch"],
        ["15-1252.00", f"{ESCO}a", "developer", "exactMatch"],
        ["15-1252.00", "http://data.europa.eu/esco/isco/C2512", "a group", "exactISCO"],
    ],
}


@pytest.fixture(scope="session")
def write_table():
    def write(path, rows):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return path

    return write


@pytest.fixture(scope="session")
def official(tmp_path_factory, write_table):
    """A folder of small made-up files under the publishers' names."""
    folder = tmp_path_factory.mktemp("official")
    for name, rows in OFFICIAL.items():
        write_table(folder / name, rows)
    return folder


@pytest.fixture(scope="session")
def derive(tmp_path_factory, write_table):
    """Run a command, with each list among its arguments saved as a table, and load its model."""

    def derive(*arguments, base=None):
        folder = tmp_path_factory.mktemp("run")
        words = [
            str(write_table(folder / f"table{at}.csv", each) if isinstance(each, list) else each)
            for at, each in enumerate(arguments)
        ]
        words += ["--out", str(folder / "model"), *(["--model", str(base.folder.path)] if base else [])]
        try:
            result = CliRunner().invoke(build(words[:1]), words, catch_exceptions=False)
        except Exception:
            assert all(path.suffix == ".csv" for path in folder.iterdir()), "Something was left behind."
            raise
        assert result.exit_code == 0, result.output
        assert base is None or Normalizer.load(base.folder.path).model == base.model
        model = Normalizer.load(folder / "model")
        model.printed = result.output
        return model

    return derive
