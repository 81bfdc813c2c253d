"""Every failure, in one shape: {"detail": "what is wrong"}."""

from collections.abc import Mapping, Sequence
from typing import Any

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from app.service.answers import json_response
from jobnorm import JobnormError

_FAULTS_SHOWN = 5


def overloaded() -> HTTPException:
    return HTTPException(503, "The server's queue is full. Try again shortly.", {"Retry-After": "1"})


def error_response(error: Exception) -> Response:
    match error:
        case HTTPException():
            return json_response({"detail": error.detail}, error.status_code, error.headers)
        case RequestValidationError():
            return json_response({"detail": _described(error.errors())}, 422)
        case JobnormError():
            return json_response({"detail": str(error)}, 422)
        case ClientDisconnect():
            return json_response({"detail": "The connection closed before the body ended."}, 400)
    return json_response({"detail": "The server failed. Its log has the stack."}, 500)


async def _handle(_: Request, error: Exception) -> Response:
    return error_response(error)


HANDLERS: dict[Any, Any] = dict.fromkeys(
    [HTTPException, RequestValidationError, JobnormError, ClientDisconnect, Exception], _handle
)


def _described(faults: Sequence[Mapping[str, Any]]) -> str:
    """Name each field and its fault. The input is never echoed."""
    return " ".join(f"{_field(fault['loc'])}: {fault['msg']}." for fault in faults[:_FAULTS_SHOWN])


def _field(location: Sequence[str | int]) -> str:
    """("body", "titles", 3, "<item>", "id") is "titles.3.id": the source and a union's tag are left out."""
    steps = [str(step)[:60] for step in location[1:] if step not in ("<text>", "<item>")]
    return ".".join(steps) or str(location[0])
