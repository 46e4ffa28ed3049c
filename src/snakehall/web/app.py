"""The routes, put together."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route

from ..gateway.gateway import Gateway
from ..mistakes import MistakeError
from . import (
    admin,
    api,
    editor,
    inspector,
    manual,
    metrics,
    pages,
    qr_codes,
    replays,
    schema,
    starter_zips,
)
from .bodies import json_response
from .lanes import Lanes
from .mcp_route import McpRoute
from .site import Site
from .static_files import OwnFiles


def make_app(gateway: Gateway, site: Site, token: str) -> Starlette:
    mcp = McpRoute()
    app = Starlette(
        routes=[
            *api.ROUTES,
            *pages.ROUTES,
            *qr_codes.ROUTES,
            *editor.ROUTES,
            *manual.ROUTES,
            *starter_zips.ROUTES,
            *inspector.ROUTES,
            *schema.ROUTES,
            *admin.ROUTES,
            *replays.ROUTES,
            *metrics.ROUTES,
            Route("/mcp", mcp),
            Mount("/static", OwnFiles(directory=pages.STATIC)),
        ],
        middleware=[Middleware(Lanes)],
        exception_handlers={HTTPException: _explain, MistakeError: _explain},
        lifespan=mcp.lifespan,
    )
    app.state.gateway, app.state.site, app.state.token = gateway, site, token
    return app


async def _explain(request: Request, error: Exception) -> Response:
    if not isinstance(error, HTTPException):
        error = HTTPException(400, str(error))
    if request.scope["path"].startswith("/api/"):
        response = json_response({"error": error.detail}, error.status_code)
    else:
        response = pages.error_page(request, error.status_code, error.detail)
    response.headers.update(error.headers or {})
    return response
