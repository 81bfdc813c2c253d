"""`jobnorm file`: code every row of a table."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.commands.options import DeviceOption, ModelOption

if TYPE_CHECKING:
    from app.tables.coding import Summary

OnProgress = Callable[[int, int], None]


def command(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="IN", help="CSV, TSV, .xlsx, JSON Lines or Parquet, gzipped or not; - for stdin."
        ),
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="OUT", help="Its ending sets the format.", show_default="CSV on stdout"
        ),
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The titles' column, by name or number.")
    ] = None,
    description_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The job descriptions' column.")
    ] = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="The workbook's sheet to read.")] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="The input's, such as cp1250.")] = None,
    separator: Annotated[
        str | None, typer.Option(metavar="CHAR", help="The input's: a character, tab or none.")
    ] = None,
    no_header: Annotated[bool, typer.Option("--no-header", help="The first row is data.")] = False,
    min_confidence: Annotated[
        float | None, typer.Option(min=0, max=1, help="The line between matched and uncertain.")
    ] = None,
    for_excel: Annotated[
        bool, typer.Option("--for-excel", help="Mark CSV output as UTF-8, and put ' before formulas.")
    ] = False,
    model: ModelOption = None,
    device: DeviceOption = "auto",
) -> None:
    """Add occupation columns to every row of a spreadsheet or data file."""
    from app.tables.coding import code_file
    from jobnorm import Normalizer

    target = None if output == Path("-") else output
    with _progress_bar(hidden=target is None and sys.stdout.isatty()) as bar, _clean_exit(bar) as progress:
        summary = code_file(
            Normalizer.load(model, device),
            source,
            target,
            column=column,
            description_column=description_column,
            encoding=encoding,
            separator=separator,
            sheet=sheet,
            has_header=not no_header,
            min_confidence=min_confidence,
            for_excel=for_excel,
            progress=progress,
        )
    typer.echo(_report(summary, target), err=True)


@contextmanager
def _clean_exit(show: OnProgress) -> Iterator[OnProgress]:
    """SIGTERM unwinds as Ctrl-C does, which removes the unfinished output. A closed pipe is no error."""
    received: list[int] = []

    def stop(number: int, _: object = None) -> None:
        received.append(number)
        sys.exit(128 + number)

    def progress(done: int, total: int) -> None:
        if received:  # The exit was raised inside library code that discards exceptions.
            stop(received[0])
        show(done, total)

    previous = signal.signal(signal.SIGTERM, stop)
    try:
        yield progress
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes it on exit.
        raise typer.Exit from None
    finally:
        signal.signal(signal.SIGTERM, previous)


@contextmanager
def _progress_bar(hidden: bool) -> Iterator[OnProgress]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    disable = hidden or not console.is_terminal
    with Progress(console=console, transient=True, redirect_stdout=False, disable=disable) as bar:
        task = bar.add_task("Reading", total=None)
        yield lambda done, total: bar.update(
            task, description=f"Coded {done:,} rows", completed=done, total=total
        )


def _report(summary: "Summary", target: Path | None) -> str:
    counts = ", ".join(f"{summary.statuses[name]:,} {name}" for name in ("matched", "uncertain", "no_match"))
    reasons = ", ".join(f"{count:,} {name}" for name, count in sorted(summary.reasons.items()))
    rows = f"{summary.rows:,} row{'' if summary.rows == 1 else 's'}"
    lines = [f"Coded {rows} by the column {summary.column!r}: {counts}{f' ({reasons})' if reasons else ''}."]
    return "\n".join(lines + summary.notes + ([f"Wrote {target}."] if target else []))
