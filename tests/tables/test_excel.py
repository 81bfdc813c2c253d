from datetime import datetime

import openpyxl
import pytest

from app.tables.coding import code_file
from app.tables.excel import SheetError
from jobnorm import JobnormError


def test_text_stays_text(normalizer, saved, tmp_path):
    texts = ["nurse", "=1+1", "{=A1}", "http://example.com", "11-9013", "007", "<r>a<b</r>", "<r></r>"]
    code_file(normalizer, saved("\n".join(["title", *texts])), tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [(text, "s") for text in texts]
    assert (sheet["B2"].value, sheet["B2"].number_format, sheet["D2"].data_type) == ("29-1141.00", "@", "n")


def test_a_workbook_keeps_its_numbers_dates_and_formats(normalizer, workbook, coded, tmp_path):
    rows = [[7, "nurse", 1.5, datetime(2020, 1, 2)], ["008", "cook", 1.255, True]]
    source = workbook(Staff=[["Staff list"], [], ["id", "title", "rate", 2020], rows[0], [], rows[1]])
    book = openpyxl.load_workbook(source)
    for place, pattern in {"A4": "000", "C4": "0.00", "C6": "0.00"}.items():
        book.active[place].number_format = pattern
    book.save(source)
    assert [row[:4] for row in coded(source)] == [
        ["id", "title", "rate", "2020"],
        ["007", "nurse", "1.50", "2020-01-02"],
        ["008", "cook", "1.255", "TRUE"],
    ]
    code_file(normalizer, source, tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [list(row[:4]) for row in sheet.values][1:] == rows
    assert (sheet["A2"].number_format, sheet["E2"].value) == ("000", "29-1141.00")


def test_the_only_sheet_with_titles_is_read(workbook, coded):
    assert coded(workbook(Notes=[["Read me"]], Empty=[], Staff=[["title"], ["nurse"]]))[1][0] == "nurse"
    assert coded.summary.notes == ["Read only the sheet 'Staff'."]


def test_several_sheets_need_a_choice(workbook, coded):
    source = workbook(East=[["title"], ["nurse"]], West=[["title"], ["cook"]])
    for sheet in (None, "North"):
        with pytest.raises(SheetError, match="'East', 'West' with --sheet"):
            coded(source, sheet=sheet)
    assert coded(source, sheet="West")[1][0] == "cook"


@pytest.mark.parametrize(
    ("count", "length", "limit"), [(1_048_576, 1, "1,048,575 rows"), (1, 40_000, "32,767")]
)
def test_what_excel_cannot_hold_is_refused(normalizer, saved, tmp_path, count, length, limit):
    source = saved("title\n" + ("x" * length + "\n") * count)
    with pytest.raises(JobnormError, match=limit):
        code_file(normalizer, source, tmp_path / "out.xlsx")
    assert list(tmp_path.iterdir()) == [source]
