"""The JSON API that needs no token."""

from functools import partial
from typing import Any

import msgspec
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from ..rooms.kinds import KINDS, kind_of
from ..runtime.messages import CheckHealth, Failure, Look, ReadStandings, RoomInfo, Seen, Standings
from ..spreadsheets import rows_as_csv
from .bodies import json_response
from .room_requests import ask, describe_rooms, gateway_of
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
    asked = Look(request.path_params["room"], name, dict(request.query_params))
    seen = (await ask(gateway_of(request), asked, Seen)).state
    if name.endswith(".csv"):
        return Response(rows_as_csv(seen[0], seen[1:]), media_type="text/csv")
    return json_response(seen)


ROUTES = [
    *(
        Route(f"/api/rooms/{{room}}/{name}", partial(view, name))
        for kind in KINDS
        for name in kind.views
    ),
    Route("/health", health),
    Route("/api/rooms", rooms),
    Route("/api/standings", standings),
]
