"""The API. Routes write their own JSON; a `response_model` only documents it."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from starlette.responses import PlainTextResponse

from app.service import openapi, schemas
from app.service.answers import json_response, neighbors_fields, result_fields
from app.service.bodies import read_body
from app.service.metrics import exposition
from jobnorm import Result
from jobnorm.occupations import Occupation

router = APIRouter()


@router.post("/normalize", response_model=Result, openapi_extra=openapi.SINGLE)
async def normalize(request: Request) -> Response:
    """Code one job title. The `include` fields are present only when asked for."""
    state, single = request.app.state, await read_body(request, schemas.Single)
    async with state.quick:
        result = await state.coalescer.normalize(single)
    return json_response(result_fields(result, single.include))


@router.post("/normalize/batch", response_model=schemas.BatchAnswer, openapi_extra=openapi.BATCH)
async def normalize_batch(request: Request) -> Response:
    """Code up to 10,000 titles: one result per item, by position. No text in an item fails the batch."""
    state, batch = request.app.state, await read_body(request, schemas.Batch)
    async with state.bulk:
        return Response(await state.batches.answer(batch), media_type="application/json")


@router.get("/neighbors", response_model=schemas.NeighborsAnswer)
async def neighbors(request: Request, query: Annotated[schemas.NeighborsQuery, Query()]) -> Response:
    """The most similar distinct titles. A title that would be `no_match` has none."""
    state = request.app.state
    async with state.searches:
        found = await asyncio.to_thread(state.normalizer.neighbors, query.title, query.k)
    return json_response(neighbors_fields(query.title, found, state.normalizer.model))


@router.get("/occupations", response_model=schemas.OccupationList)
async def occupations(request: Request) -> Response:
    """Every occupation that the model codes to."""
    normalizer = request.app.state.normalizer
    rows = [_named(each) for each in normalizer.occupations.values()]
    return json_response({"occupations": rows, "model": normalizer.model})


@router.get(
    "/occupations/{code:path}", response_model=schemas.OccupationDetails, responses=openapi.errors(404)
)
def occupation(request: Request, code: Annotated[str, Path(examples=["15-1252.00"])]) -> Response:
    """One occupation. A 6-digit SOC code stands for its `.00` occupation."""
    normalizer = request.app.state.normalizer
    found = normalizer.occupations.get(code) or normalizer.occupations.get(f"{code}.00")
    if found is None:
        raise HTTPException(404, "code: The model has no such occupation. GET /occupations lists them.")
    details = {"hierarchy": found.hierarchy, **normalizer.details(found.code), "model": normalizer.model}
    return json_response(_named(found) | details)


@router.get("/health", response_model=schemas.Health, openapi_extra={"security": []})
async def health(request: Request) -> Response:
    """Answers once the model is loaded. It needs no API key and waits in no queue."""
    return json_response({"status": "ok", "model": request.app.state.normalizer.model})


@router.get("/model", response_model=schemas.Manifest)
async def model(request: Request) -> Response:
    """The model's manifest: its hash, recipe, taxonomy release, sources and checksums."""
    return json_response(request.app.state.normalizer.manifest)


@router.get("/metrics", response_class=PlainTextResponse)
def metrics() -> Response:
    """Prometheus metrics, summed over the workers."""
    return Response(exposition(), media_type=CONTENT_TYPE_PLAIN_0_0_4)


def _named(occupation: Occupation) -> dict[str, object]:
    return {"code": occupation.code, "soc_code": occupation.soc_code, "occupation": occupation.name}
