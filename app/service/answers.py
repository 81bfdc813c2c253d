"""Results as JSON, for the service and the commands alike."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

import pydantic_core
from starlette.responses import Response

from jobnorm import Neighbor, Result


def result_fields(result: Result, include: Iterable[str]) -> dict[str, Any]:
    fields = {
        "title": result.title,
        "status": result.status,
        "reason": result.reason,
        "code": result.code,
        "soc_code": result.soc_code,
        "occupation": result.occupation,
        "confidence": result.confidence,
        "alternatives": [
            {"code": other.code, "occupation": other.occupation, "confidence": other.confidence}
            for other in result.alternatives
        ],
        "seniority": result.seniority,
        "model": result.model,
    }
    for name in include:
        fields[name] = getattr(result, name)
    return fields


def neighbors_fields(title: str, neighbors: Iterable[Neighbor], model: str) -> dict[str, Any]:
    rows = [
        {name: value for name in Neighbor.__slots__ if (value := getattr(each, name)) is not None}
        for each in neighbors
    ]
    return {"title": title, "neighbors": rows, "model": model}


def to_json(content: object) -> bytes:
    try:
        return pydantic_core.to_json(content)
    except pydantic_core.PydanticSerializationError:  # A lone surrogate, which only an escape can echo.
        return json.dumps(content, default=asdict, separators=(",", ":")).encode()


def json_response(content: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(to_json(content), status, headers, "application/json")
