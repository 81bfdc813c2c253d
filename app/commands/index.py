"""`jobnorm index`"""

import re
from pathlib import Path
from typing import Annotated

import typer

from app.commands import own_data
from app.commands.options import ModelOption
from jobnorm import JobnormError

_COUNT_NAMES = ("count", "counts", "frequency", "freq", "headcount", "occurrences", "n")
_COUNT = re.compile(r"(\d{1,12}|\d{1,3}(?:[,\s']\d{3}){1,3})(?:[.,]00?)?")


def command(
    file: Annotated[Path, typer.Argument(help="A table of titles, with or without counts.")],
    out: own_data.OutOption,
    model: ModelOption = None,
    column: own_data.ColumnOption = None,
    count_column: Annotated[str | None, typer.Option(metavar="NAME", help="The column of counts.")] = None,
    encoding: own_data.EncodingOption = None,
    sheet: own_data.SheetOption = None,
) -> None:
    """Write a model whose neighbours and canonical titles are your own titles."""
    from app.tables.reading import TITLE_NAMES, Column, read_columns
    from training.index import index_titles

    base = own_data.load_base(model, out)
    titles, cells = read_columns(
        file,
        Column(TITLE_NAMES, column, "--column"),
        Column(_COUNT_NAMES, count_column, "--count-column", required=False),
        encoding=encoding,
        sheet=sheet,
    )
    done = index_titles(base, out, titles, list(map(_count, titles, cells)))
    typer.echo(
        f"Indexed {done.indexed:,} of {done.distinct:,} distinct titles: {done.unmatched:,} name no job, "
        f"and {done.distinct - done.unmatched - done.indexed:,} are counted with a variant."
    )
    own_data.report_written(out)


def _count(title: str, cell: str) -> int:
    if not cell.strip():
        return 1
    if found := _COUNT.fullmatch(cell.strip()):
        return int(re.sub(r"\D", "", found[1]))
    raise JobnormError(f"The count of {title[:60]!r} is {cell[:60]!r}. Write a whole number, such as 1200.")
