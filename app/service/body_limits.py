"""Limits on request bodies: the size of one, the size of all that a worker holds, and silence."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass

from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.service.errors import error_response, overloaded

MB = 1024 * 1024
SMALL_BODY = 64 * 1024
MAX_BODY = 16 * MB
MAX_HELD = 128 * MB
SILENCE_SECONDS = 30


@dataclass
class LimitBodies:
    app: ASGIApp
    larger: Mapping[str, int]  # Paths with a limit of their own.
    held: int = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        declared = _declared_size(scope)
        if declared is not None and declared <= SMALL_BODY:
            return await self.app(scope, receive, send)
        limit = self.larger.get(scope["path"], MAX_BODY)
        if declared is not None and declared > limit:
            return await error_response(_too_large(limit))(scope, receive, send)
        received, ended = 0, False

        async def receive_within_limits() -> Message:
            nonlocal received, ended
            if ended:
                return await receive()
            message = await _unless_silent(receive)
            size, ended = len(message.get("body", b"")), not message.get("more_body")
            received += size
            self.held += size
            if received > limit:
                raise _too_large(limit)
            if self.held > MAX_HELD:
                raise overloaded()
            return message

        try:
            await self.app(scope, receive_within_limits, send)
        finally:
            self.held -= received


def _declared_size(scope: Scope) -> int | None:
    """None for a chunked body."""
    headers = dict(scope.get("headers", ()))
    return None if b"transfer-encoding" in headers else int(headers.get(b"content-length", 0))


async def _unless_silent(receive: Receive) -> Message:
    try:
        async with asyncio.timeout(SILENCE_SECONDS):
            return await receive()
    except TimeoutError:
        raise HTTPException(408, f"No part of the body came for {SILENCE_SECONDS} seconds.") from None


def _too_large(limit: int) -> HTTPException:
    return HTTPException(413, f"The body is over the limit of {limit // MB} MB.")
