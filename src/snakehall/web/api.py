"""The JSON API that needs no token."""

from functools import partial
from typing import Any

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from ..rooms.kinds import KINDS, kind_of
from ..runtime.messages import CheckHealth, Failure, Look, ReadStandings, RoomInfo, Seen, Standings
from ..spreadsheets import rows_as_csv
from .bodies import json_response
from .room_requests import ask, describe_rooms, find_kind, gateway_of
from .site import site_of

_FOR_THE_HOST = ("problem", "kept")


def room_as_json(request: Request, room: RoomInfo) -> dict[str, Any]:
    site = site_of(request)
    url = site.url_for(request)
    return {
        **msgspec.to_builtins(room),
        "kind": kind_of(room.rules).name,
        "full": room.players - len(room.bots) >= room.rules.max_players,
        "summary": room.rules.summary(),
        "play_url": f"{url}/play/{room.name}",
        "addresses": [{"protocol": p, "address": a} for p, a in site.addresses(room.name, url)],
    }


async def list_rooms(request: Request) -> list[dict[str, Any]]:
    rooms = (room_as_json(request, room) for room in await describe_rooms(gateway_of(request)))
    return [{k: v for k, v in room.items() if k not in _FOR_THE_HOST} for room in rooms]


async def rooms(request: Request) -> Response:
    return json_response(await list_rooms(request))


async def health(request: Request) -> Response:
    reply = await gateway_of(request).backplane.request(CheckHealth())
    if isinstance(reply, Failure):
        return PlainTextResponse(reply.reason, reply.status)
    return PlainTextResponse("ok")


async def standings(request: Request) -> Response:
    return json_response((await ask(gateway_of(request), ReadStandings(), Standings)).by_room)


async def view(name: str, request: Request) -> Response:
    """Answer with one of the views that the room's own kind offers."""
    gateway = gateway_of(request)
    room = request.path_params["room"]
    kind = await find_kind(gateway, room)
    if name not in kind.views:
        raise HTTPException(404, f"The room {room} has no such {name}.")
    reply = await ask(gateway, Look(room, name, dict(request.query_params)), Seen)
    seen = reply.state
    if name.endswith(".csv"):
        return Response(rows_as_csv(seen[0], seen[1:]), media_type="text/csv")
    return json_response(seen)


_VIEWS = {name for kind in KINDS for name in kind.views}

ROUTES = [
    *(Route("/api/rooms/{room}/" + name, partial(view, name)) for name in sorted(_VIEWS)),
    Route("/health", health),
    Route("/api/rooms", rooms),
    Route("/api/standings", standings),
]
