"""Put the service together."""

from importlib.metadata import version

from fastapi import FastAPI
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.routing import Route

from app.service import openapi, routes
from app.service.auth import RequireKey
from app.service.batches import Batches
from app.service.body_limits import LimitBodies
from app.service.coalescer import Coalescer
from app.service.errors import HANDLERS
from app.service.gate import Gate
from app.service.metrics import RecordRequests
from app.service.settings import Settings
from app.web import routes as web
from jobnorm import Normalizer

_QUICK_PLACES = 512


def create_app(normalizer: Normalizer, settings: Settings) -> FastAPI:
    app = openapi.Service(
        title="jobnorm",
        summary="Turn any job title, however it is typed, into its O*NET-SOC occupation.",
        version=version("jobnorm"),
        docs_url=None,
        redoc_url=None,
        middleware=_middleware(settings),
        exception_handlers=HANDLERS,
        responses=openapi.errors(401, 413, 422, 503),
        generate_unique_id_function=lambda route: route.name,
        telemetry={"tracing": False, "metrics": False, "logs": False},  # Spans would hold query strings.
    )
    app.keyed = settings.api_key is not None
    app.state.normalizer = normalizer
    app.state.coalescer = Coalescer(normalizer)
    app.state.batches = Batches(normalizer)
    # Separate queues, so that a single title never waits behind a batch.
    app.state.quick = Gate(_QUICK_PLACES, 0)
    app.state.searches = Gate(normalizer.threads, _QUICK_PLACES)
    app.state.bulk = Gate(2, settings.queue)
    # The busiest route is matched first and skips FastAPI's dependency solving; the router documents it.
    app.add_route("/normalize", routes.normalize, ["POST"], include_in_schema=False)
    app.include_router(routes.router)
    app.include_router(web.router)
    return app


def _middleware(settings: Settings) -> list[Middleware]:
    """Outermost first. CORS stands before the key, since a browser's preflight carries none."""
    paths = {route.path_format for route in routes.router.routes if isinstance(route, Route)}
    stack = [Middleware(RecordRequests, paths, settings.access_log)]
    if settings.cors_origins:
        stack.append(
            Middleware(
                CORSMiddleware,
                allow_origins=settings.cors_origins,
                allow_methods=["GET", "POST"],
                allow_headers=["Authorization"],
                expose_headers=["Retry-After", "Content-Disposition"],
            )
        )
    if settings.api_key:
        stack.append(Middleware(RequireKey, settings.api_key.get_secret_value()))
    return [*stack, Middleware(LimitBodies, {"/files": web.MAX_UPLOAD})]
