"""The `jobnorm` command."""

import sys
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated

import typer

from jobnorm import JobnormError

COMMANDS = (
    "serve",
    "normalize",
    "neighbors",
    "file",
    "train",
    "evaluate",
    "index",
    "finetune",
    "adapt",
    "taxonomy",
)


def main() -> None:
    named = [name for name in sys.argv[1:2] if name in COMMANDS]
    try:
        build(named or COMMANDS)(prog_name="jobnorm")  # A command starts without importing the others.
    except (JobnormError, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(1)


def build(names: Iterable[str] = COMMANDS) -> typer.Typer:
    cli = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    cli.callback()(_jobnorm)
    for name in names:
        module = import_module(f"app.commands.{name}")
        if hasattr(module, "group"):
            cli.add_typer(module.group, name=name)
        else:
            cli.command(name)(module.command)
    return cli


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"jobnorm {version('jobnorm')}")
        raise typer.Exit


def _jobnorm(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Turn any job title, however it is typed, into its O*NET-SOC occupation."""
