"""`jobnorm taxonomy`"""

from pathlib import Path
from typing import Annotated

import typer

from app.commands import own_data
from app.commands.options import ModelOption
from jobnorm import Normalizer

group = typer.Typer(no_args_is_help=True, help="Add the official files to a model, or use another taxonomy.")


@group.command()
def download(
    out: own_data.OutOption,
    model: ModelOption = None,
    folder: Annotated[Path, typer.Option(metavar="DIR", help="Where the files are kept.")] = Path("official"),
    release: Annotated[str, typer.Option(metavar="NUMBER", help="The O*NET database release.")] = "31.0",
    contact: Annotated[
        str | None, typer.Option(metavar="EMAIL", help="Sent with requests, as BLS asks.")
    ] = None,
    base_url: Annotated[
        str | None, typer.Option(metavar="URL", help="A mirror that holds every file.")
    ] = None,
) -> None:
    """Download the official files, and write a model with their descriptions, titles and crosswalks."""
    from taxonomy import download
    from training.enrich import year_of

    base = own_data.load_base(model, out)
    urls = download.official_urls(release, year_of(base))
    if base_url:
        urls = {name: f"{base_url.rstrip('/')}/{name}" for name in urls}
    download.download(urls, folder, contact, typer.echo)
    _import(base, out, [folder / name for name in urls])


@group.command("import")
def import_files(
    sources: Annotated[list[Path], typer.Argument(help="Official files, zips, or folders of them.")],
    out: own_data.OutOption,
    model: ModelOption = None,
) -> None:
    """Write a model with the descriptions, titles and crosswalks of official files that you saved."""
    _import(own_data.load_base(model, out), out, sources)


@group.command()
def build(
    file: Annotated[
        Path, typer.Argument(help="Codes, names and example titles, or ESCO's occupations_en.csv.")
    ],
    out: own_data.OutOption,
    model: ModelOption = None,
    name: Annotated[str | None, typer.Option(help="The taxonomy's name.", show_default="the file's")] = None,
    labelled: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Real titles and their codes, to calibrate on.")
    ] = None,
    code_column: own_data.CodeOption = None,
    name_column: Annotated[str | None, typer.Option(metavar="NAME", help="The column of names.")] = None,
    examples_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column of examples.")
    ] = None,
    encoding: own_data.EncodingOption = None,
    sheet: own_data.SheetOption = None,
) -> None:
    """Write a model that codes to another taxonomy, by averaging its example titles."""
    from app.commands.taxonomy_file import read_entries
    from app.tables.reading import TITLE_NAMES, Column, read_columns
    from taxonomy.custom import is_esco
    from training.corrections import read_pins
    from training.retarget import FEWEST_EXAMPLES, Labelled, build_taxonomy

    base = own_data.load_base(model, out)
    entries = read_entries(file, code_column, name_column, examples_column, encoding, sheet)
    columns = Column(TITLE_NAMES), Column([*own_data.CODE_NAMES, "conceptUri"])
    real = Labelled(*read_columns(labelled, *columns, encoding=encoding)) if labelled else None
    built = build_taxonomy(base, out, name or ("ESCO" if is_esco(entries) else file.stem), entries, real)
    typer.echo(f"Averaged the names of {len(entries):,} codes and {built.examples:,} distinct examples.")
    if built.accuracy is None:
        typer.echo(
            f"Confidence cannot be measured on fewer than {FEWEST_EXAMPLES} examples, so only the names and "
            "examples themselves will be matched. Add examples, or pass --labelled."
        )
    elif real:
        typer.echo(f"Accuracy on the labelled titles: {built.accuracy:.1%}.")
    else:
        typer.echo(f"Accuracy on held-out examples: {built.accuracy:.1%}. Expect less on real titles.")
    if pins := read_pins(base):
        typer.echo(
            f"The old model's {len(pins):,} exact titles had the old codes, and were not carried over."
        )
    own_data.report_written(out)


def _import(base: Normalizer, out: Path, sources: list[Path]) -> None:
    from training.enrich import PARTS, import_official

    held = import_official(base, out, sources)
    typer.echo(f"The model now has: {', '.join(held)}.")
    if missing := [part for part in PARTS if part not in held]:
        typer.echo(f"It still lacks: {', '.join(missing)}.")
    own_data.report_written(out)
