"""Logs: a JSON object a line, on standard error, with none of a user's text."""

import json
import logging
import os
import sys
import traceback
from datetime import UTC, datetime
from typing import Any

from pydantic_core import to_json


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = _line(record.levelname.lower(), record.getMessage().strip())
        if record.exc_info and (error := record.exc_info[1]):
            # An exception's own message may quote a title.
            fields |= {"error": type(error).__name__, "stack": traceback.format_tb(error.__traceback__)}
        return json.dumps(fields, separators=(",", ":"))


LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": JsonFormatter}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"uvicorn.error": {"level": "INFO"}},
}


def log_request(method: str, route: str, status: int, seconds: float) -> None:
    """Written directly, since a logging record would cost a good part of a request."""
    fields = {"method": method, "route": route, "status": status, "ms": round(seconds * 1000, 2)}
    sys.stderr.write(to_json(_line("info", "request") | fields).decode() + "\n")


def _line(level: str, message: str) -> dict[str, Any]:
    return {"time": datetime.now(UTC).isoformat(), "level": level, "pid": os.getpid(), "message": message}
