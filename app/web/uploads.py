"""Receive a spreadsheet and answer with its coded copy. Nothing outlives the request."""

import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import anyio
from fastapi import APIRouter, Query, Request, Response

from app.web.upload_schemas import CodedFile, Upload
from jobnorm import Normalizer

_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}

router = APIRouter()


@router.post(
    "/files", response_model=CodedFile, openapi_extra={"requestBody": {"required": True, "content": _FILE}}
)
async def files(request: Request, upload: Annotated[Upload, Query()]) -> Response:
    """Code a file, sent as the body, as `jobnorm file` does.

    When the column or sheet is unclear, the 422 also lists the `choices`, by the parameter to pass one in.
    """
    state = request.app.state
    with TemporaryDirectory(prefix="jobnorm-") as folder:
        source = Path(folder, "upload")
        async with await anyio.open_file(source, "wb") as file:
            async for chunk in request.stream():
                await file.write(chunk)
        async with state.bulk:  # Only now, so that a slow sender holds up nobody.
            return await asyncio.to_thread(_answer, state.normalizer, source, upload)


def _answer(normalizer: Normalizer, source: Path, upload: Upload) -> Response:
    from app.web.review import coded_response  # A server that gets no files never loads Polars.

    return coded_response(normalizer, source, upload)
