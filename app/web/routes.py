"""The web page and the routes that only it needs."""

from fastapi import APIRouter

from app.web import neighbor_map, pages, uploads

MAX_UPLOAD = 32 * 1024 * 1024  # Bytes. The page checks the same figure before it sends a file.

router = APIRouter()
router.include_router(neighbor_map.router)
router.include_router(uploads.router)
router.include_router(pages.router)
