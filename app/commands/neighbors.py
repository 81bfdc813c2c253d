"""`jobnorm neighbors`"""

from typing import Annotated

import typer

from app.commands.options import DeviceOption, JsonOption, ModelOption
from app.commands.terminal import print_table
from jobnorm import Normalizer


def command(
    title: Annotated[str, typer.Argument(metavar="TITLE", help="A job title, in quotes.")],
    k: Annotated[int, typer.Option("-k", "--k", help="How many titles to list.")] = 10,
    as_json: JsonOption = False,
    model: ModelOption = None,
    device: DeviceOption = "auto",
) -> None:
    """List the titles most like a job title."""
    from app.service.answers import neighbors_fields, to_json

    normalizer = Normalizer.load(model, device)
    neighbors = normalizer.neighbors(title, k)
    fields = neighbors_fields(title, neighbors, normalizer.model)
    if as_json:
        typer.echo(to_json(fields))
    elif rows := fields["neighbors"]:
        print_table([name.capitalize() for name in rows[0]], (list(row.values()) for row in rows))
    else:
        reason = normalizer.normalize(title).reason
        typer.echo(
            f"No neighbours: the title is no_match ({reason})." if reason else "No neighbours.", err=True
        )
