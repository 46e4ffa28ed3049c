"""The routes, put together."""

import difflib

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route

from ..gateway.gateway import Gateway
from ..mistakes import MistakeError
from ..quoting import quote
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
from .room_requests import gateway_of
from .site import Site, site_of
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
    if (error.status_code, error.detail) == (404, "Not Found"):
        error = HTTPException(404, _nothing_at(request))
    if request.scope["path"].startswith("/api/"):
        response = json_response({"error": error.detail}, error.status_code)
    else:
        response = pages.error_page(request, error.status_code, error.detail)
    response.headers.update(error.headers or {})
    return response


def _nothing_at(request: Request) -> str:
    path, rooms = request.scope["path"], gateway_of(request).directory.rooms
    if path.startswith("/ws/"):
        address = site_of(request).url_for(request).replace("http", "ws", 1) + path[:40]
        return f"{quote(path)} is for programs, which connect a WebSocket to {address}."
    pages = ["/admin", "/code", "/docs", "/inspect", "/api/rooms"]
    pages += (f"/{purpose}/{room}" for purpose in ("play", "watch") for room in rooms)
    close = difflib.get_close_matches(path[:60].lower(), pages, n=1)
    return f"There is nothing at {quote(path)}." + "".join(
        f" Did you mean {page}?" for page in close
    )
