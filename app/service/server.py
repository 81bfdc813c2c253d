"""Start the service on uvicorn, in this process or in supervised workers."""

import gc
import os
import signal
import sys
import tempfile
from functools import partial
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp
from uvicorn.config import STARTUP_FAILURE

from app.service.logs import LOGGING
from app.service.settings import Settings, read_settings
from jobnorm import JobnormError, Normalizer
from jobnorm.folder import SHIPPED, Folder
from jobnorm.normalizer import usable_cores

DRAIN_SECONDS = 30
SHARED = "PROMETHEUS_MULTIPROC_DIR"  # Names the folder in which workers leave metrics and a failure to start.
_FAILURE = "failure.txt"


def serve() -> None:
    settings = read_settings()
    run = partial(
        uvicorn.run,
        host=settings.host,
        port=settings.port,
        workers=settings.workers,
        http="app.service.protocol:Protocol",
        ws="none",
        log_config=LOGGING,
        access_log=False,  # uvicorn's own would hold query strings, and so titles.
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=DRAIN_SECONDS,
        timeout_worker_healthcheck=10,
    )
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # uvicorn raises it again once it has drained.
    if settings.workers == 1:
        return run(_load(settings))
    Folder(settings.model or SHIPPED)  # A damaged model fails here, before the port opens.
    with tempfile.TemporaryDirectory(prefix="jobnorm-") as shared:
        os.environ[SHARED] = shared
        os.environ.setdefault("OMP_NUM_THREADS", "1")
        run(f"{__name__}:worker", factory=True)
        if (failure := Path(shared, _FAILURE)).exists():
            raise JobnormError(failure.read_text(encoding="utf-8"))


def worker() -> ASGIApp:
    """A supervised worker's app. One that cannot load stops the service instead of restarting."""
    try:
        return _load(read_settings())
    except Exception as error:
        Path(os.environ[SHARED], _FAILURE).write_text(str(error), encoding="utf-8")
        sys.exit(STARTUP_FAILURE)


def _load(settings: Settings) -> ASGIApp:
    from app.service.application import create_app

    threads = settings.threads or min(max(usable_cores() // settings.workers, 1), 4)
    app = create_app(Normalizer.load(settings.model, settings.device, threads), settings)
    sys.setswitchinterval(0.0005)  # The event loop gets the GIL back soon from a batch's threads.
    gc.freeze()  # Collections, which stop every request, skip the model's objects.
    return app
