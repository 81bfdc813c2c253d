"""Fixtures that run `jobnorm serve` as a real process on loopback."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest

PATIENCE = 120  # Seconds.


@dataclass
class Served:
    url: str
    process: subprocess.Popen
    log: Path  # Standard output and standard error.

    def stop(self):
        self.process.terminate()
        return self.process.wait(PATIENCE)


@pytest.fixture
def serve(tmp_path_factory):
    """`serve("--workers", 2, env={...})` starts a server that lasts until the test ends."""
    with ExitStack() as stack:
        yield lambda *args, env=None: stack.enter_context(
            running(tmp_path_factory.mktemp("serve"), args, env)
        )


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """One server with the default settings."""
    with running(tmp_path_factory.mktemp("serve")) as served:
        yield served


@pytest.fixture(scope="session")
def server(served):
    """Its base URL."""
    return served.url


@contextmanager
def running(folder, args=(), env=None):
    port, log = _free_port(), folder / "server.log"
    command = [sys.executable, "-m", "app", "serve", "--port", str(port), *map(str, args)]
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("JOBNORM_")}
    with log.open("wb") as output:
        process = subprocess.Popen(
            command, env=inherited | (env or {}), stdout=output, stderr=output, start_new_session=True
        )
    served = Served(f"http://127.0.0.1:{port}", process, log)
    try:
        _wait_until_healthy(served)
        yield served
        served.stop()
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _wait_until_healthy(served):
    deadline = time.monotonic() + PATIENCE
    with httpx.Client(trust_env=False) as client:
        while served.process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                if client.get(f"{served.url}/health").is_success:
                    return
            time.sleep(0.1)
    pytest.fail(f"The server did not start:\n{served.log.read_text()}")
