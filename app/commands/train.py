"""`jobnorm train`: build a model."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from app.commands.options import DeviceOption
from jobnorm.errors import JobnormError, needs_extra


def command(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The new model folder.")],
    recipe: Annotated[str, typer.Option(metavar="NAME", help="default, paper, or a TOML file.")] = "default",
    data: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A folder with taxonomy/, postings/, labelled/ and titles/."),
    ] = None,
    onet: Annotated[Path | None, typer.Option(help="The O*NET database: a zip or a folder.")] = None,
    bls: Annotated[Path | None, typer.Option(help="The Direct Match file, or a folder of BLS files.")] = None,
    postings: Annotated[list[Path] | None, typer.Option(help="A file of title and description.")] = None,
    labels: Annotated[list[Path] | None, typer.Option(help="A file of title and codes.")] = None,
    titles: Annotated[list[Path] | None, typer.Option(help="A file of unlabelled titles.")] = None,
    validation: Annotated[
        Path | None, typer.Option(help="A file of title and codes, to calibrate on.")
    ] = None,
    changes: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change the recipe: refine.epochs=2."),
    ] = None,
    work: Annotated[Path, typer.Option(metavar="DIR", help="Where stages keep their files.")] = Path("work"),
    device: DeviceOption = "auto",
) -> None:
    """Build a model. Run the same command again to resume it."""
    with needs_extra("train", "Training"):
        from jobnorm.torch_runner import torch_device
        from training.inputs import Inputs
        from training.pipeline import train
        from training.recipe import read_recipe

    if data:
        found = Inputs.in_folder(data)
    elif onet and bls:
        found = Inputs(onet, bls)
    else:
        raise JobnormError("Name the official files with --onet and --bls, or a folder of data with --data.")
    inputs = replace(
        found,
        onet=onet or found.onet,
        bls=bls or found.bls,
        postings=found.postings + (postings or []),
        labels=found.labels + (labels or []),
        titles=found.titles + (titles or []),
        validation=validation or found.validation,
    )
    train(read_recipe(recipe, changes or []), inputs, out, work, torch_device(device))
    typer.echo(f"Wrote the model to {out}", err=True)
