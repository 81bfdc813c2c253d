"""What the commands that write a model from a user's data share."""

from pathlib import Path
from typing import Annotated

import typer

from jobnorm import Normalizer
from jobnorm.folder import require_free

CODE_NAMES = ("corrected code", "code", "codes", "onet code", "onet soc code", "soc code", "soc")

OutOption = Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="A new folder for the model.")]
ColumnOption = Annotated[str | None, typer.Option("--column", metavar="NAME", help="The column of titles.")]
CodeOption = Annotated[str | None, typer.Option("--code-column", metavar="NAME", help="The column of codes.")]
EncodingOption = Annotated[str | None, typer.Option(metavar="NAME", help="The file's text encoding.")]
SheetOption = Annotated[str | None, typer.Option(metavar="NAME", help="The sheet of a workbook.")]


def load_base(model: Path | None, out: Path) -> Normalizer:
    require_free(out)
    return Normalizer.load(model)


def report_written(out: Path) -> None:
    typer.echo(f"Wrote {out}. Use it with --model {out}")
