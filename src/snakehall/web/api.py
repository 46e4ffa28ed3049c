"""The JSON API that needs no token."""

from functools import partial
from typing import Any

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from ..rooms.config import RoomConfig
from ..rooms.kinds import KINDS, kind_of
from ..runtime.messages import CheckHealth, Failure, Look, ReadStandings, RoomInfo, Seen, Standings
from ..wording.spreadsheets import rows_as_csv
from .bodies import json_response
from .room_requests import ask, describe_rooms, find_kind, gateway_of
from .site import site_of

_KEYS_FOR_THE_HOST = ("problem", "kept")


def room_as_json(request: Request, room: RoomInfo) -> dict[str, Any]:
    """Describe a room in full, as the host may see it."""
    site = site_of(request)
    url = site.url_for(request)
    players_besides_bots = room.players - len(room.bots)
    config = RoomConfig(room.name, room.preset, room.rules)
    addresses = [
        {"protocol": protocol, "address": address}
        for protocol, address in site.addresses(config, url)
    ]
    return {
        **msgspec.to_builtins(room),
        "kind": kind_of(room.rules).name,
        "full": players_besides_bots >= room.rules.max_players,
        "summary": room.rules.summary(),
        "play_url": f"{url}/play/{room.name}",
        "addresses": addresses,
    }


async def list_rooms(request: Request) -> list[dict[str, Any]]:
    """Describe every room, as anyone may see it."""
    listed = []
    for room in await describe_rooms(gateway_of(request)):
        description = room_as_json(request, room)
        for key in _KEYS_FOR_THE_HOST:
            description.pop(key, None)
        listed.append(description)
    return listed


async def rooms(request: Request) -> Response:
    return json_response(await list_rooms(request))


async def health(request: Request) -> Response:
    reply = await gateway_of(request).backplane.request(CheckHealth())
    if isinstance(reply, Failure):
        return PlainTextResponse(reply.reason, reply.status)
    return PlainTextResponse("ok")


async def standings(request: Request) -> Response:
    reply = await ask(gateway_of(request), ReadStandings(), Standings)
    return json_response(reply.by_room)


async def view(name: str, request: Request, *, for_the_host: bool = False) -> Response:
    """Answer with one of the views that the room's own kind offers."""
    gateway = gateway_of(request)
    room = request.path_params["room"]
    kind = await find_kind(gateway, room)
    if name not in (kind.host_views if for_the_host else kind.views):
        raise HTTPException(404, f"The room {room} has no such {name}.")
    seen = await ask(gateway, Look(room, name, dict(request.query_params)), Seen)
    if name.endswith(".csv"):
        columns, *rows = seen.state
        return Response(rows_as_csv(columns, rows), media_type="text/csv")
    return json_response(seen.state)


_VIEWS = {name for kind in KINDS for name in kind.views}

ROUTES = [
    *(Route("/api/rooms/{room}/" + name, partial(view, name)) for name in sorted(_VIEWS)),
    Route("/health", health),
    Route("/api/rooms", rooms),
    Route("/api/standings", standings),
]
