"""Prometheus metrics, summed over workers, and the middleware that records each request."""

import collections
import os
from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cache
from time import perf_counter

from prometheus_client import REGISTRY, CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.service.logs import log_request
from jobnorm import Result

_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)

_requests = cache(Counter("jobnorm_requests", "Requests answered.", ["route", "status"]).labels)
_seconds = cache(Histogram("jobnorm_request_seconds", "Time to answer.", ["route"], buckets=_BUCKETS).labels)
_titles = cache(Counter("jobnorm_titles", "Titles coded, by the status of their result.", ["status"]).labels)


def count_titles(results: Iterable[Result]) -> None:
    for status, count in collections.Counter([result.status for result in results]).items():
        _titles(status).inc(count)


def exposition() -> bytes:
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(REGISTRY)
    registry = CollectorRegistry()
    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)


@dataclass
class RecordRequests:
    app: ASGIApp
    paths: Container[str]  # The API's own, which name a request even if it is refused before routing.
    access_log: bool

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        started, status = perf_counter(), 500

        async def send_and_note(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self.app(scope, receive, send_and_note)
        finally:
            route, seconds = self._route(scope), perf_counter() - started
            _requests(route, status).inc()
            _seconds(route).observe(seconds)
            if self.access_log:
                log_request(scope["method"], route, status, seconds)

    def _route(self, scope: Scope) -> str:
        """Never a path that a caller made up: labels stay few, and logs hold no titles."""
        path: str = scope["path"]
        return path if path in self.paths else getattr(scope.get("route"), "path_format", "other")
