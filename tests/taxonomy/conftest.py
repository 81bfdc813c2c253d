import csv
import shutil

import pytest
import xlsxwriter


@pytest.fixture
def save(tmp_path):
    """Save tables, by name, as one of the forms that publishers ship."""

    def save(tables, suffix, zipped=False, folder="db_31_0_text", encoding="utf-8", line_end="\r\n"):
        inside = tmp_path / "files" / folder
        inside.mkdir(parents=True)
        for name, rows in tables.items():
            path = inside / f"{name}.{suffix}"
            if suffix == "xlsx":
                with xlsxwriter.Workbook(path) as book:
                    sheet = book.add_worksheet()
                    for number, row in enumerate(rows):
                        sheet.write_row(number, 0, row)
            elif suffix == "csv":
                with path.open("w", encoding=encoding, newline="") as file:
                    csv.writer(file, lineterminator=line_end).writerows(rows)
            else:
                path.write_bytes("".join("\t".join(row) + line_end for row in rows).encode(encoding))
        if not zipped:
            return inside
        shutil.make_archive(tmp_path / folder, "zip", inside.parent)
        return tmp_path / f"{folder}.zip"

    return save
