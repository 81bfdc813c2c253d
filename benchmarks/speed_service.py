"""The HTTP service under wrk, on loopback, beside an empty route."""

import json
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import httpx
import psutil

SECONDS = 6


class Load(NamedTuple):
    rate: float
    p50: float
    p99: float


@contextmanager
def serving(*command: str):
    """Yield the server's address, its process, and the seconds from its start to its first answer."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    url, quiet = f"http://127.0.0.1:{port}", {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with httpx.Client(trust_env=False) as client:
        started = time.perf_counter()
        with psutil.Popen([sys.executable, "-m", *command, "--port", str(port)], **quiet) as server:
            try:
                while server.poll() is None:
                    with suppress(httpx.TransportError):
                        client.post(f"{url}/normalize", json={"title": "sr sw developper"}).raise_for_status()
                        break
                    time.sleep(0.01)
                yield url, server, time.perf_counter() - started
            finally:
                server.terminate()


def load(url: str, lines: list[str], connections: int, scratch: Path) -> Load:
    (scratch / "requests").write_text("\n".join(lines))
    script = Path(__file__).with_name("load.lua")
    command = [
        "wrk",
        "-t1",
        f"-c{connections}",
        f"-d{SECONDS}s",
        "-s",
        script,
        url,
        "--",
        scratch / "requests",
    ]
    *figures, errors = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()[-4:]
    if int(errors):
        sys.exit(f"{errors} requests to {url} failed.")
    return Load(*map(float, figures))


def service_rows(titles: list[str], library_rate: float, scratch: Path):
    singles = [json.dumps({"title": title}) for title in titles]
    with serving("uvicorn", "benchmarks.empty_service:app", "--no-access-log") as (url, _, _):
        empty = load(f"{url}/normalize", singles, 16, scratch)
    with serving("app", "serve") as (url, server, start):
        single = load(f"{url}/normalize", singles, 16, scratch)
        bodies = [json.dumps({"titles": titles[at : at + 1000]}) for at in range(0, len(titles), 1000)]
        batch = load(f"{url}/normalize/batch", bodies, 2, scratch).rate * 1000
        neighbors = load(url, [f"/neighbors?title={quote(title)}" for title in titles], 1, scratch)
        memory = max(each.memory_info().rss for each in [server, *server.children()]) / 1e6
    yield (
        "POST /normalize, 16 connections",
        f"{single.rate:,.0f} a second; p99 {single.p99:.1f} ms",
        f"{single.rate / empty.rate:.2f} of an empty route's {empty.rate:,.0f}",
    )
    yield (
        "POST /normalize/batch, 1,000 titles",
        f"{batch:,.0f} a second",
        f"{batch / library_rate:.2f} of the library",
    )
    yield "GET /neighbors", f"p50 {neighbors.p50:.1f} ms; p99 {neighbors.p99:.1f} ms", ""
    yield "`jobnorm serve`, start to first answer", f"{start:.2f} s", ""
    yield "The worker's memory after all that", f"{memory:.0f} MB", ""
