"""A title's neighbours, laid out on a plane."""

import asyncio
from typing import Annotated

import numpy as np
from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from app.service.answers import json_response, neighbors_fields
from app.service.schemas import NeighborsAnswer, NeighborsQuery
from jobnorm import Normalizer
from jobnorm.arrays import Floats

router = APIRouter()


class NeighborMap(NeighborsAnswer):
    positions: list[tuple[float, float]] = Field(
        description="x and y from 0 to 1: the title's own, then each neighbour's. Empty without neighbours."
    )


@router.get("/neighbors/map", response_model=NeighborMap)
async def neighbor_map(request: Request, query: Annotated[NeighborsQuery, Query()]) -> Response:
    """What /neighbors answers, with a position for each title."""
    state = request.app.state
    async with state.searches:
        return await asyncio.to_thread(_answer, state.normalizer, query)


def _answer(normalizer: Normalizer, query: NeighborsQuery) -> Response:
    found = normalizer.neighbors(query.title, query.k)
    titles = [query.title, *(neighbor.title for neighbor in found)]
    positions = flatten(normalizer.embed(titles)) if found else []
    return json_response(neighbors_fields(query.title, found, normalizer.model) | {"positions": positions})


def flatten(vectors: Floats) -> list[list[float]]:
    """Two or more rows on their first two principal components, each stretched to span 0 to 1."""
    plane = np.linalg.svd(vectors.astype(float) - vectors.mean(axis=0, dtype=float), full_matrices=False)
    points = plane.U[:, :2] * plane.S[:2]
    middle, span = (points.max(axis=0) + points.min(axis=0)) / 2, np.ptp(points, axis=0)
    positions: list[list[float]] = (0.5 + (points - middle) / np.maximum(span, 1e-3)).round(3).tolist()
    return positions
