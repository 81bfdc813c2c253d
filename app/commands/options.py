"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

ModelOption = Annotated[
    Path | None,
    typer.Option("--model", metavar="DIR", help="A model folder.", show_default="the shipped model"),
]
DeviceOption = Annotated[
    str, typer.Option("--device", metavar="DEVICE", help="auto, cpu or cuda. cuda needs the gpu extra.")
]
JsonOption = Annotated[
    bool, typer.Option("--json", help="Print a JSON line per title, as the service answers.")
]
