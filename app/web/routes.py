"""The web page and the routes that only it needs."""

from fastapi import APIRouter

MAX_UPLOAD = 50 * 1024 * 1024  # Bytes.

router = APIRouter()
