"""The optional API key, which guards everything but /health."""

import binascii
import os
from secrets import compare_digest

from starlette.types import ASGIApp, Receive, Scope, Send

from app.service.answers import json_response


class RequireKey:
    def __init__(self, app: ASGIApp, key: str) -> None:
        self.app, self._key = app, os.fsencode(key)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if (
            scope["type"] != "http"
            or scope["path"] == "/health"
            or compare_digest(_offered(scope), self._key)
        ):
            return await self.app(scope, receive, send)
        refusal = json_response(
            {"detail": "Send the API key in the header `Authorization: Bearer KEY`."}, 401
        )
        for challenge in ("Bearer", 'Basic realm="jobnorm", charset="UTF-8"'):
            refusal.headers.append("WWW-Authenticate", challenge)
        await refusal(scope, receive, send)


def _offered(scope: Scope) -> bytes:
    """A bearer token, or the password that a browser asked its user for."""
    header: bytes = dict(scope["headers"]).get(b"authorization", b"")
    scheme, _, credentials = header.partition(b" ")
    if scheme.lower() == b"basic":
        try:
            return binascii.a2b_base64(credentials).partition(b":")[2]
        except binascii.Error:
            return b""
    return credentials.strip() if scheme.lower() == b"bearer" else b""
