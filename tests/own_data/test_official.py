import csv
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
import xlsxwriter

from jobnorm import JobnormError
from jobnorm.results import Link
from taxonomy.download import official_urls

DEVELOPERS = "15-1252.00"


def check_complete(model):
    found = model.normalize("software developer", include=["crosswalks"]).crosswalks
    assert found["soc2018"] == [Link("15-1252", "Software Developers")]
    assert found["soc2010"] == [Link("15-1132", "Applications"), Link("15-1133", "Systems")]
    assert found["isco08"] == [Link("0110", "First"), Link("2512", "Second")]
    assert [link.name for link in found["esco"]] == ["developer", "architect"]
    details = model.details(DEVELOPERS)
    assert sorted(details.pop("titles")) == ["Code Wrangler", "Program Smith"]
    assert details == {"description": "They write programs.", "crosswalks": found}


@pytest.fixture
def mirror(tmp_path, official):
    """A local server that holds the files under the names that a download asks for."""
    served, agents = tmp_path / "served", []
    shutil.make_archive(served / "db_31_0_text", "zip", official, "onet")
    for name in list(official_urls("31.0", 2019))[1:]:
        source = (official / name).with_suffix(".csv")
        if name == source.name:
            shutil.copy(source, served)
            continue
        with xlsxwriter.Workbook(served / name) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(csv.reader(source.read_text().splitlines())):
                sheet.write_row(number, 0, row)

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            agents.append(self.headers["User-Agent"])

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=served)) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        server.served, server.agents, server.kept = served, agents, tmp_path / "kept"
        url = f"http://127.0.0.1:{server.server_port}/"
        server.command = ("taxonomy", "download", "--base-url", url, "--folder", server.kept)
        yield server
        server.shutdown()


def test_before_an_import_crosswalks_name_the_command(normalizer):
    assert normalizer.details(DEVELOPERS) == {}
    with pytest.raises(JobnormError, match="jobnorm taxonomy download"):
        normalizer.normalize("cook", include=["crosswalks"])


def test_import(derive, official):
    model = derive("taxonomy", "import", official)
    check_complete(model)
    assert model.normalize("registered nurse", include=["crosswalks"]).crosswalks["esco"] == []
    assert model.normalize("", include=["crosswalks"]).crosswalks is None
    assert "ESCO" in [source["name"] for source in model.manifest["sources"]]


def test_imports_add_up(derive, official):
    later = [official / "ISCO_SOC_Crosswalk.csv", official / "onet"]
    first = derive("taxonomy", "import", *sorted(set(official.iterdir()) - set(later)))
    assert "still lacks: descriptions, isco08." in first.printed
    check_complete(derive("taxonomy", "import", *later, base=first))


def test_files_that_do_not_fit_are_named(derive, tmp_path, write_table):
    with pytest.raises(JobnormError, match="Found no O\\*NET database"):
        derive("taxonomy", "import", tmp_path)
    rows = [["O*NET-SOC Code", "Title", "Description"], ["15-1132.00", "Developers", "Old."]]
    with pytest.raises(JobnormError, match="of the 2010 taxonomy"):
        derive("taxonomy", "import", write_table(tmp_path / "Occupation Data.csv", rows))


def test_download(derive, mirror):
    check_complete(derive(*mirror.command, "--contact", "me@example.org"))
    assert mirror.agents == ["jobnorm (me@example.org)"] * 5


def test_a_refused_file_can_be_saved_by_hand(derive, mirror, tmp_path):
    refused = shutil.move(mirror.served / "ISCO_SOC_Crosswalk.xls", tmp_path)
    with pytest.raises(JobnormError, match=r"ISCO_SOC_Crosswalk.xls: the server answered 404\nSave them in"):
        derive(*mirror.command)
    shutil.move(refused, mirror.kept)
    check_complete(derive(*mirror.command))
    assert len(mirror.agents) == 5


def test_an_oversized_download_leaves_no_file(derive, mirror, monkeypatch):
    monkeypatch.setattr("taxonomy.download.MAX_DOWNLOAD", 10)
    with pytest.raises(JobnormError, match="larger than"):
        derive(*mirror.command)
    assert list(mirror.kept.iterdir()) == []
