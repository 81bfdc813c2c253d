"""From a request's bytes to a validated body, at a cost that its sender cannot inflate."""

import asyncio
import json
from typing import TypeVar

from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.requests import Request

from app.service.body_limits import SMALL_BODY
from app.service.schemas import MAX_BATCH, Body
from jobnorm import JobnormError

B = TypeVar("B", bound=Body)

_MAX_VALUES = 10 * MAX_BATCH  # A batch's item is at most seven: an object, three keys and three values.


async def read_body(request: Request, schema: type[B]) -> B:
    raw = b"".join([chunk async for chunk in request.stream()])
    return _parse(raw, schema) if len(raw) <= SMALL_BODY else await asyncio.to_thread(_parse, raw, schema)


def _parse(raw: bytes, schema: type[B]) -> B:
    if len(raw) > _MAX_VALUES and _too_many_values(raw):
        raise JobnormError(f"body: Too many JSON values. titles takes at most {MAX_BATCH} items.")
    try:
        content = json.loads(raw.decode("utf-8-sig"))  # Unlike pydantic's parser, it takes lone surrogates.
    except RecursionError:
        raise JobnormError("body: The JSON is nested too deeply.") from None
    except ValueError as error:
        raise JobnormError(f"body: Not valid JSON in UTF-8: {error}.") from None
    if not isinstance(content, dict):
        raise JobnormError("body: Input should be a JSON object.")
    try:
        return schema.model_validate(content)
    except ValidationError as error:
        faults = error.errors(include_url=False, include_context=False, include_input=False)
        raise RequestValidationError(
            [{**fault, "loc": ("body", *fault["loc"])} for fault in faults]
        ) from None


def _too_many_values(raw: bytes) -> bool:
    """Count before parsing: 16 MB of `[],` would become 400 MB of lists."""
    if _marks(raw) <= _MAX_VALUES:
        return False
    unescaped = raw.replace(b"\\\\", b"").replace(b'\\"', b"")
    if unescaped.count(b'"') > 2 * _MAX_VALUES:
        return True
    return _marks(b"".join(unescaped.split(b'"')[::2])) > _MAX_VALUES  # Now only those outside strings.


def _marks(raw: bytes) -> int:
    """One of these stands before every key and value."""
    return sum(map(raw.count, b"[{,:"))
