import csv
import gzip
import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.tables import delimited
from app.tables.reading import TITLE_NAMES, Column, ColumnError, Reading, open_table, read_columns
from jobnorm import JobnormError

CLEAN = Path(__file__).with_name("people.csv").read_text(encoding="utf-8")


def as_csv(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


def read(path, **options):
    with open_table(path, Reading(**options)) as table:
        rows = [[cell or "" for cell in row] for frame in table.frames() for row in frame.rows()]
        assert len(rows) == table.rows
        return [table.header, *rows]


ROWS = list(csv.reader(io.StringIO(CLEAN)))
SAVED_AS = {
    "semicolons": as_csv(ROWS, delimiter=";"),
    "pipes": as_csv(ROWS, delimiter="|"),
    "declared separator": "sep=;\r\n" + as_csv(ROWS, delimiter=";"),
    "all quoted": as_csv(ROWS, quoting=csv.QUOTE_ALL),
    "bom": CLEAN.encode("utf-8-sig"),
    "windows": as_csv(ROWS).encode("cp1252"),
    "unicode text": as_csv(ROWS, delimiter="\t").encode("utf-16"),
    "big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,,,\n \n"),
    "title rows": "Staff list, March\n\nTitle,Headcount,,,\n" + CLEAN,
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "spaces after commas": CLEAN.replace(",", ", ").replace(",  ", ", "),
    "gzip": gzip.compress(CLEAN.encode("utf-16")),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_every_way_of_saving_gives_the_clean_rows(saved, way):
    assert read(saved(SAVED_AS[way])) == ROWS


@given(
    rows=st.lists(st.lists(st.text('a é,;"\r\n\t', max_size=6), max_size=4), max_size=12),
    separator=st.sampled_from(",;\t"),
    block_size=st.sampled_from([1, 20, 1000]),
)
def test_any_cells_come_back_wherever_the_blocks_end(tmp_path_factory, rows, separator, block_size):
    rows = [["id", "title"], *(["007", *row] for row in rows)]
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(as_csv(rows, delimiter=separator).encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "_BLOCK_SIZE", block_size)
        found = read(path)
    assert [row + [""] * (5 - len(row)) for row in found] == [row + [""] * (5 - len(row)) for row in rows]


def test_a_list_keeps_its_commas_and_its_blank_lines(saved):
    titles = ["title", "Nurse, Registered", "", "Cook, Line; Nights", "NA", "Teacher, Math"]
    assert read(saved("\n".join(titles))) == [[title] for title in titles]
    assert read(saved("\n".join(titles[1:])), has_header=False)[1:] == [[title] for title in titles[1:]]


def test_stray_quotation_marks_are_text(saved):
    rows = [["id", "title"], ["1", '12" saw operator'], ["2", "cook"], ["3", '6" pipe fitter']]
    assert read(saved("".join(",".join(row) + "\n" for row in rows))) == rows
    rows += [["4", '"Lead" cook'], ["5", '"nurse'], ["6", "baker"]]
    assert read(saved("".join("\t".join(row) + "\n" for row in rows))) == rows


def test_an_unclosed_quote_names_its_line(saved):
    with pytest.raises(JobnormError, match="Line 302 has a cell that opens"):
        read(saved("id,title\n" + "1,cook\n" * 300 + '2,"nurse\n3,baker\n'))


def test_a_late_accent_decides_the_encoding_and_the_guess_is_reported(saved):
    path = saved(("name,title\n" + "Ann,cook\n" * 150_000 + "José Muñoz,chef\n").encode("cp1252"))
    with open_table(path) as table:
        assert list(table.frames())[-1].row(-1) == ("José Muñoz", "chef")
        assert table.notes == ["Read as Windows-1252. If 'José' looks wrong, pass --encoding."]


@given(st.text(st.characters(min_codepoint=0xA1, codec="utf-8"), min_size=1), st.sampled_from([0, 30]))
def test_utf8_is_never_taken_for_something_else(tmp_path_factory, text, others):
    path = tmp_path_factory.getbasetemp() / "utf8.csv"
    path.write_bytes(("id,title\n" + "1,cook\n" * others + f"2,{text}\n").encode())
    assert read(path)[-1] == ["2", text]


def test_other_encodings_must_be_named(saved):
    path = saved("name,title\nИванов,Инженер программист\n".encode("cp1251"))
    with pytest.raises(JobnormError, match="--encoding"):
        read(path)
    assert read(path, encoding="cp1251")[1] == ["Иванов", "Инженер программист"]
    with pytest.raises(JobnormError, match="not utf-8 text"):
        read(path, encoding="utf8")
    with pytest.raises(JobnormError, match="not a text encoding"):
        read(path, encoding="base64")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (gzip.compress(CLEAN.encode())[:-12], "gzip file is damaged"),
        (b"PK\x03\x04 and no more", "not an .xlsx"),
        (b"PAR1\x15 and no more", "Parquet file is damaged"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Save it as plain .xlsx"),
        (b"id,title\n".decode().encode("utf-16-le"), "--encoding utf-16-le"),
        (b'{"title": "cook"}\n\n["nurse"]\n', "Line 3 is not a JSON object"),
        (b'{"title": ' + b"[" * 5000, "Line 1 is not a JSON object"),
    ],
    ids=range(8),
)
def test_a_broken_file_names_its_cause(saved, content, cause):
    with pytest.raises(JobnormError, match=cause):
        read(saved(content))


def test_columns_are_found_by_usual_name_own_name_or_number(saved):
    path = saved("Title,JOB_TITLE,2020\nMs,cook,\nMr,nurse,7\n")
    wanted = Column(TITLE_NAMES), Column([], "title"), Column([], "3"), Column(["code"], required=False)
    assert read_columns(path, *wanted) == [["cook", "nurse"], ["Ms", "Mr"], ["", "7"], ["", ""]]


@pytest.mark.parametrize(
    ("header", "columns"), [(",work", ["column_1", "work"]), ("job,job", ["job", "job_2"])]
)
def test_an_unclear_column_lists_the_choices(saved, header, columns):
    with pytest.raises(ColumnError, match="Choose one with --column") as raised:
        read_columns(saved(f"{header}\n1,cook\n"), Column(TITLE_NAMES, option="--column"))
    assert raised.value.columns == columns
