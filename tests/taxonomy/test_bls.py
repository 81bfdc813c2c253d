import pytest

from taxonomy.bls import hierarchy_of, read_direct_match, read_structure

BANNER = [["U.S. Bureau of Labor Statistics"], [], ["November 2017"]]
STRUCTURE = [
    ["Major Group", "Minor Group", "Broad Group", "Detailed Occupation", ""],
    ["29-0000", "", "", "", "Healthcare"],
    ["", "29-1000", "", "", "Practitioners"],
    ["", "", "29-1210", "", "Physicians"],
    ["", "", "", "29-1211", "Anesthesiologists"],
    ["", "", "", "29-1221", "Pediatricians"],
    ["", "", "29-1240", "", "Surgeons"],
]


def direct_match(year):
    header = [
        f"{year} SOC Code",
        f"{year} SOC Title",
        f"{year} SOC Direct Match Title",
        "Illustrative Example",
    ]
    rows = [["35-9031", "Hosts", "Maître D", "x"], ["11-9013", "Farmers", "Manager, Farm", ""]]
    return {f"soc_{year}_direct_match_title_file": [*BANNER, header, *rows, []]}


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("suffix", ["xlsx", "csv", "txt"])
def test_direct_match_titles_under_a_banner(save, suffix, zipped):
    source = save(direct_match(2018), suffix, zipped)
    assert read_direct_match(source) == [("35-9031", "Maître D"), ("11-9013", "Manager, Farm")]


def test_the_2010_file_in_latin_1_with_old_line_ends(save):
    source = save(direct_match(2010), "csv", encoding="latin-1", line_end="\r")
    assert read_direct_match(source, 2010)[0] == ("35-9031", "Maître D")


@pytest.mark.parametrize("suffix", ["xlsx", "csv"])
def test_a_parent_is_found_by_order_and_not_by_digits(save, suffix):
    groups = read_structure(save({"soc_structure_2018": BANNER + STRUCTURE}, suffix))
    assert [level.code for level in hierarchy_of("29-1221", groups)] == [
        "29-0000",
        "29-1000",
        "29-1210",
        "29-1221",
    ]


def test_no_structure_file_gives_no_groups(save):
    assert read_structure(save(direct_match(2018), "csv")) == {}
