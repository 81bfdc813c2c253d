"""The parts of the OpenAPI document that FastAPI cannot infer: bodies, examples, errors and the key."""

from typing import Any

from fastapi import FastAPI
from pydantic.json_schema import models_json_schema

from app.service.schemas import Batch, Body, Error, Single

_REFERENCE = "#/components/schemas/{model}"
_ERRORS = {
    401: "The server has an API key, and the request does not carry it.",
    404: "No such occupation.",
    413: "The body is over its limit.",
    422: "A wrong type, an unknown field or a value past its limit.",
    503: "The queue is full. Retry-After says when to try again.",
}


def errors(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Error, "description": _ERRORS[status]} for status in statuses}


def _takes(schema: type[Body], examples: dict[str, Any]) -> dict[str, Any]:
    content = {
        "schema": {"$ref": _REFERENCE.format(model=schema.__name__)},
        "examples": {name: {"value": value} for name, value in examples.items()},
    }
    return {"requestBody": {"required": True, "content": {"application/json": content}}}


SINGLE = _takes(
    Single,
    {
        "A title": {"title": "Sr. SW Eng (Remote)"},
        "With options": {"title": "RN - ICU", "top_k": 5, "min_confidence": 0.9, "include": ["hierarchy"]},
    },
)
BATCH = _takes(
    Batch,
    {
        "Titles": {"titles": ["sr sw developper", "Waitress", None]},
        "With ids": {"titles": [{"id": 7, "title": "CDL-A Driver"}, {"id": "b2", "title": "RN"}], "top_k": 1},
    },
)


class Service(FastAPI):
    keyed = False

    def openapi(self) -> dict[str, Any]:
        document = super().openapi()
        _, bodies = models_json_schema(
            [(Single, "validation"), (Batch, "validation")], ref_template=_REFERENCE
        )
        document["components"]["schemas"] |= bodies["$defs"]
        if self.keyed:
            document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
            document["security"] = [{"key": []}]
        return document
