"""Print answers as a table in which a user's text stays text."""

from collections.abc import Iterable, Sequence

_UNWRAPPED = 10_000  # Columns. In a pipe, a row stays on one line.


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str | float | None]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(*(Column(heading, overflow="fold") for heading in headings), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(_shown(cell)) for cell in row))
    console = Console()
    if not console.is_terminal:
        console.width = _UNWRAPPED
    console.print(table)


def _shown(cell: str | float | None) -> str:
    if isinstance(cell, float):
        return f"{cell:.2f}"
    return "".join(each if each.isprintable() else " " for each in str(cell or ""))
