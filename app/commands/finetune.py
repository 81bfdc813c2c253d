"""`jobnorm finetune`"""

from pathlib import Path
from typing import Annotated

import typer

from app.commands import own_data
from app.commands.options import ModelOption


def command(
    file: Annotated[Path, typer.Argument(help="A table of titles and their right codes.")],
    out: own_data.OutOption,
    model: ModelOption = None,
    column: own_data.ColumnOption = None,
    code_column: own_data.CodeOption = None,
    majority: Annotated[
        bool, typer.Option("--majority", help="Where rows disagree on a title, take its most frequent code.")
    ] = False,
    encoding: own_data.EncodingOption = None,
    sheet: own_data.SheetOption = None,
) -> None:
    """Write a model that has learned your corrected rows."""
    from app.tables.reading import TITLE_NAMES, Column, read_columns
    from training.corrections import gather_corrections
    from training.finetune import finetune

    base = own_data.load_base(model, out)
    titles, codes = read_columns(
        file,
        Column(TITLE_NAMES, column, "--column"),
        Column(own_data.CODE_NAMES, code_column, "--code-column"),
        encoding=encoding,
        sheet=sheet,
    )
    corrections, skipped = gather_corrections(base, titles, codes, majority)
    typer.echo(f"Learning {len(corrections):,} distinct titles.")
    if skipped:
        typer.echo(f"Rows skipped for want of a code or a readable title: {skipped:,}.")
    if gain := finetune(base, out, corrections):
        typer.echo(
            f"In a trial without {gain.titles:,} of them, accuracy on those went from {gain.before:.1%} "
            f"to {gain.after:.1%}."
        )
    own_data.report_written(out)
