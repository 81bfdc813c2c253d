"""`jobnorm adapt`"""

from pathlib import Path
from typing import Annotated

import typer

from app.commands import own_data
from app.commands.options import ModelOption
from app.commands.terminal import print_table
from jobnorm.errors import needs_extra

_DESCRIPTION_NAMES = ("description", "job description", "posting", "text", "summary", "duties")
_SHOWN = 20


def command(
    file: Annotated[Path, typer.Argument(help="A table of your postings: titles and descriptions.")],
    out: own_data.OutOption,
    model: ModelOption = None,
    column: own_data.ColumnOption = None,
    description_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column of descriptions.")
    ] = None,
    encoding: own_data.EncodingOption = None,
    sheet: own_data.SheetOption = None,
) -> None:
    """Write a model that has learned your in-house titles and jargon from unlabelled postings."""
    from app.tables.reading import TITLE_NAMES, Column, read_columns

    with needs_extra("train", "Adapting"):
        from training.adapt import adapt, gather_postings

    base = own_data.load_base(model, out)
    titles, descriptions = read_columns(
        file,
        Column(TITLE_NAMES, column, "--column"),
        Column(_DESCRIPTION_NAMES, description_column, "--description-column"),
        encoding=encoding,
        sheet=sheet,
    )
    postings = gather_postings(titles, descriptions)
    typer.echo(f"Reading {len(postings):,} distinct postings, of {len(titles):,} rows.")
    learned = adapt(base, out, postings)
    typer.echo(f"Learned {len(learned):,} titles and words.")
    if learned:
        rows = [
            [
                each.term,
                f"{each.uses:,}",
                each.code,
                base.occupations[each.code].name,
                f"{each.confidence:.2f}",
            ]
            for each in learned[:_SHOWN]
        ]
        print_table(["Most used", "Uses", "Code", "Occupation", "Confidence"], rows)
    own_data.report_written(out)
