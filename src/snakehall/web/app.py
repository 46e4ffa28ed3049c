"""The web app: every route, and how an error is shown."""

import difflib
from http import HTTPStatus
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..gateway.gateway import Gateway
from ..mistakes import MistakeError
from ..sheets.questions import QuestionError
from ..wording.quoting import quote
from . import (
    admin,
    api,
    challenges,
    editor,
    entries,
    inspector,
    manual,
    marks,
    metrics,
    new_secrets,
    pages,
    qr_codes,
    replays,
    saved_code,
    schema,
    signing_in,
    starter_zips,
    static_files,
)
from .bodies import json_response
from .lanes import Lanes
from .lingering import Lingering
from .mcp_route import McpRoute
from .room_requests import gateway_of
from .site import Site, site_of

# How much of a wrong path is repeated to the client, and how much is compared with real ones.
_SHOWN_PATH_LENGTH = 40
_COMPARED_PATH_LENGTH = 60


def make_app(gateway: Gateway, site: Site, token: str, data: Path | None) -> Starlette:
    """`data` is the folder in which the server keeps everything, unless it uses Redis."""
    mcp = McpRoute()
    app = Starlette(
        routes=[
            *static_files.ROUTES,
            *api.ROUTES,
            *signing_in.ROUTES,
            *saved_code.ROUTES,
            *entries.ROUTES,
            *challenges.ROUTES,
            *marks.ROUTES,
            *new_secrets.ROUTES,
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
        ],
        middleware=[Middleware(Lingering), Middleware(Lanes)],
        exception_handlers={HTTPException: _explain, MistakeError: _explain},
        lifespan=mcp.lifespan,
    )
    app.state.gateway = gateway
    app.state.site = site
    app.state.token = token
    app.state.data = data
    return app


async def _explain(request: Request, error: Exception) -> Response:
    """Show an error as JSON under /api/, and as a page anywhere else."""
    if isinstance(error, QuestionError):
        question = {"key": error.key, "text": error.text, "choices": error.choices}
        return json_response({"error": str(error), "question": question}, 409)
    if not isinstance(error, HTTPException):
        error = HTTPException(400, str(error))
    # Starlette's own 404 has no type of its own. Unlike ours, it gives only the standard phrase.
    if error.status_code == 404 and error.detail == HTTPStatus.NOT_FOUND.phrase:
        error = HTTPException(404, _explain_wrong_path(request))
    if request.scope["path"].startswith("/api/"):
        response = json_response({"error": error.detail}, error.status_code)
    else:
        response = pages.error_page(request, error.status_code, error.detail)
    if error.headers:
        response.headers.update(error.headers)
    return response


def _explain_wrong_path(request: Request) -> str:
    path = request.scope["path"]
    if path.startswith("/ws/"):
        websocket_url = site_of(request).url_for(request).replace("http", "ws", 1)
        address = websocket_url + path[:_SHOWN_PATH_LENGTH]
        return f"{quote(path)} is for programs, which connect a WebSocket to {address}."

    real_paths = ["/admin", "/code", "/docs", "/inspect", "/api/rooms"]
    for room in gateway_of(request).directory.rooms:
        real_paths += [f"/play/{room}", f"/watch/{room}"]
    closest = difflib.get_close_matches(path[:_COMPARED_PATH_LENGTH].lower(), real_paths, n=1)
    if closest:
        return f"There is nothing at {quote(path)}. Did you mean {closest[0]}?"
    return f"There is nothing at {quote(path)}."
