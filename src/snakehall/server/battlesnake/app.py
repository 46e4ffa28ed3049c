"""The four calls of Battlesnake's API."""

import asyncio
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ...brains.battlesnake import USUAL_LOOK
from ...games.snake.rules import PALETTE
from ...mistakes import MistakeError
from ...players.console import Console
from ...web.bodies import MAX_BODY_BYTES, json_response, read_body
from ...web.lingering import Lingering
from .games import Games

_BODY_S = 2  # less than the server waits for a request when it stops


def make_app(games: Games, console: Console) -> Starlette:
    async def greet(request: Request) -> Response:
        return json_response({"apiversion": "1", **USUAL_LOOK, "color": PALETTE[0]})

    async def start(request: Request) -> Response:
        await games.start(await _read_in_time(request))
        return json_response({})

    async def move(request: Request) -> Response:
        return json_response({"move": await games.move(await _read_in_time(request))})

    async def end(request: Request) -> Response:
        games.end(await _read_in_time(request))
        return json_response({})

    async def refuse(request: Request, error: Exception) -> Response:
        if not isinstance(error, HTTPException):
            error = HTTPException(400, str(error))
        # An engine does not show its author our answer. A browser's GET is of no interest.
        if request.method == "POST":
            console.complain(f"A call was refused. {error.detail}")
        response = json_response({"error": error.detail}, error.status_code)
        response.headers.update(error.headers or {})
        return response

    return Starlette(
        routes=[
            Route("/", greet),
            Route("/start", start, methods=["POST"]),
            Route("/move", move, methods=["POST"]),
            Route("/end", end, methods=["POST"]),
        ],
        middleware=[Middleware(Lingering)],
        exception_handlers={HTTPException: refuse, MistakeError: refuse},
    )


async def _read_in_time(request: Request) -> dict[str, Any]:
    try:
        async with asyncio.timeout(_BODY_S):
            return await read_body(request, MAX_BODY_BYTES)
    except TimeoutError:
        raise HTTPException(408, f"The body did not come within {_BODY_S} s.") from None
