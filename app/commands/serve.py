"""`jobnorm serve`"""

import os
from typing import Annotated

from typer import Option

from app.commands.options import ModelOption


def command(
    host: Annotated[str | None, Option(help="The address to listen on.", show_default="127.0.0.1")] = None,
    port: Annotated[int | None, Option(help="The port to listen on.", show_default="8000")] = None,
    workers: Annotated[int | None, Option(help="Processes, each with the model.", show_default="1")] = None,
    model: ModelOption = None,
    device: Annotated[str | None, Option(help="auto, cpu or cuda.", show_default="auto")] = None,
    threads: Annotated[
        int | None, Option(help="A worker's threads for batches.", show_default="its share of the cores")
    ] = None,
    queue: Annotated[
        int | None, Option(help="Batches and uploads that may wait in a worker.", show_default="16")
    ] = None,
    api_key: Annotated[str | None, Option(help="Require this key everywhere but /health.")] = None,
    cors_origins: Annotated[
        str | None, Option(help="Web origins that may call the service, separated by commas.")
    ] = None,
    access_log: Annotated[bool | None, Option(help="Log a line per request.", show_default="on")] = None,
) -> None:
    """Run the HTTP service and its web page. Every option is also a JOBNORM_* environment variable."""
    # Flags go into the environment, where every worker reads its settings.
    flags = {name: value for name, value in locals().items() if value is not None}
    os.environ.update({f"JOBNORM_{name.upper()}": str(value) for name, value in flags.items()})

    from app.service.server import serve

    serve()
