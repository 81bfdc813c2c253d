"""The page, the API's documentation, and their static files."""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.staticfiles import StaticFiles

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",  # Revalidated by ETag, so an upgrade never mixes old and new modules.
}

# fastapi-offline supplies Swagger UI's files.
_files = StaticFiles(directory=Path(__file__).parent / "static", packages=[("fastapi_offline", "static")])

router = APIRouter(include_in_schema=False)


@router.get("/")
async def page(request: Request) -> Response:
    return await static("index.html", request)


@router.get("/docs")
async def docs(request: Request) -> Response:
    return await static("docs.html", request)


@router.get("/static/{name}")
async def static(name: str, request: Request) -> Response:
    response = await _files.get_response(name, request.scope)
    response.headers.update(_HEADERS)
    return response
