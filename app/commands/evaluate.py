"""`jobnorm evaluate`: a model's accuracy and calibration on labelled titles."""

import json
import math
from pathlib import Path
from typing import Annotated

import typer

from app.commands.options import DeviceOption, ModelOption
from app.commands.own_data import CodeOption, ColumnOption, EncodingOption, SheetOption
from app.commands.terminal import print_table
from jobnorm import JobnormError, Normalizer

_CODE_NAMES = ("codes", "code", "soc code", "soc", "onet soc code", "corrected code", "kind")


def command(
    file: Annotated[
        Path, typer.Argument(help="A table of title and codes: acceptable codes, between commas.")
    ],
    model: ModelOption = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write a page with a reliability plot.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print only the figures, as JSON.")] = False,
    column: ColumnOption = None,
    code_column: CodeOption = None,
    encoding: EncodingOption = None,
    sheet: SheetOption = None,
    device: DeviceOption = "auto",
) -> None:
    """Measure accuracy and calibration on labelled titles."""
    from app.tables.reading import TITLE_NAMES, Column, read_columns
    from training.report import html_report, tables
    from training.scoring import score

    if report and report.suffix.lower() not in (".html", ".htm"):
        raise JobnormError(f"The report is a web page, so its name must end in .html, unlike {report}.")
    wanted = Column(TITLE_NAMES, column, "--column"), Column(_CODE_NAMES, code_column, "--code-column")
    rows = [
        row
        for row in zip(*read_columns(file, *wanted, encoding=encoding, sheet=sheet), strict=True)
        if any(row)
    ]
    if not rows:
        raise JobnormError(f"{file} has no titles.")
    normalizer = Normalizer.load(model, device)
    scored = score(normalizer, *zip(*rows, strict=True))
    if as_json:
        figures = {name: round(value, 4) for name, value in scored.figures().items() if not math.isnan(value)}
        typer.echo(json.dumps({"model": normalizer.model, "titles": len(rows), **figures}))
    else:
        for table in tables(scored, normalizer):
            typer.echo(f"\n{table.title}")
            print_table(table.header, table.rows)
    if report:
        report.write_text(html_report(scored, normalizer), encoding="utf-8")
