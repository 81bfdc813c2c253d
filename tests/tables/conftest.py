import csv
from pathlib import Path

import openpyxl
import pytest

from app.tables.coding import code_file


@pytest.fixture(scope="session")
def people():
    return Path(__file__).with_name("people.csv")


@pytest.fixture
def saved(tmp_path):
    def save(content, name="in.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.fixture
def workbook(tmp_path):
    def save(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "in.xlsx")
        return tmp_path / "in.xlsx"

    return save


@pytest.fixture
def coded(normalizer, tmp_path):
    """Codes a file to CSV, and gives the rows that the csv module reads there."""

    def code(source, **options):
        code.summary = code_file(normalizer, source, tmp_path / "out.csv", **options)
        with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.reader(file))

    return code
