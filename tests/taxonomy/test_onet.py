import pytest

from jobnorm import JobnormError
from taxonomy.onet import read_onet

CODE = "O*NET-SOC Code"
OCCUPATIONS = [
    [CODE, "Title", "Description"],
    ["15-1252.00", "Software Developers", '"Write" programs, and test them.'],
    ["35-2014.00", "Cooks, Restaurant", "Cook in a café."],
]


def database(newer=False, named=False):
    """Excel files repeat the occupation's name in a column called Title."""

    def table(column, *rows):
        return [
            [code, *(["Title" if code == CODE else "A name"] if named else []), text]
            for code, text in [(CODE, column), *rows]
        ]

    titles = [
        ("15-1252.00", "Coder"),
        ("35-2014.00", "Sauté Cook"),
        ("35-2014.00", "n/a"),
        ("99-0000.00", "Lost"),
    ]
    return {
        "Occupation Data": OCCUPATIONS,
        "Job Titles" if newer else "Alternate Titles": table(
            "Job Title" if newer else "Alternate Title", *titles
        ),
        "Sample of Reported Titles": table("Reported Job Title", ("35-2014.00", "NA")),
        "Task Statements": table("Task", ("35-2014.00", "Season food.")),
    }


@pytest.mark.parametrize("newer", [False, True])
@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("suffix", ["txt", "xlsx", "csv"])
def test_every_shipped_form_reads_alike(save, suffix, zipped, newer):
    tables = database(newer, named=suffix == "xlsx")
    if suffix == "csv":
        tables = {name.lower().replace(" ", "_"): rows for name, rows in tables.items()}
    onet = read_onet(save(tables, suffix, zipped))
    assert (onet.release, onet.year) == ("31.0", 2019)
    assert onet.names == {code: name for code, name, _ in OCCUPATIONS[1:]}
    assert onet.descriptions == {code: text for code, _, text in OCCUPATIONS[1:]}
    assert onet.alternate_titles == [("15-1252.00", "Coder"), ("35-2014.00", "Sauté Cook")]
    assert onet.reported_titles == [("35-2014.00", "NA")]
    assert onet.tasks == [("35-2014.00", "Season food.")]


def test_the_2010_taxonomy_and_a_release_from_the_read_me(save):
    rows = [OCCUPATIONS[0], ["15-1132.00", "Software Developers, Applications", "Write programs."]]
    onet = read_onet(
        save({"Occupation Data": rows, "Read Me": [["O*NET 24.3 Database"]]}, "txt", folder="onet")
    )
    assert (onet.release, onet.year, onet.tasks) == ("24.3", 2010, [])


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"Skills": OCCUPATIONS}, "holds no O\\*NET Occupation Data"),
        ({"Occupation Data": [["Code", "Name"]]}, "no header row"),
        ({"Occupation Data": []}, "no header row"),
    ],
)
def test_wrong_files_are_named(save, tables, message):
    with pytest.raises(JobnormError, match=message):
        read_onet(save(tables, "txt"))


def test_a_cut_or_damaged_zip_is_named(save):
    path = save({"Occupation Data": OCCUPATIONS}, "txt", zipped=True)
    whole = path.read_bytes()
    at = whole.index(b"Occupation Data.txt") + 40
    for broken in (whole[:100], whole[:at] + bytes(8) + whole[at + 8 :]):
        path.write_bytes(broken)
        with pytest.raises(JobnormError, match="Download it again"):
            read_onet(path)


def test_a_zip_that_unpacks_hugely_is_refused(save, monkeypatch):
    monkeypatch.setattr("taxonomy.official._LARGEST", 100)
    with pytest.raises(JobnormError, match="unpacks to more than"):
        read_onet(save({"Occupation Data": OCCUPATIONS}, "txt", zipped=True))
