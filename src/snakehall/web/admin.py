"""The host's controls: a JSON API behind a token, and the page that drives it."""

import asyncio
import hmac
from collections.abc import Awaitable, Callable
from functools import partial

import msgspec
from msgspec import Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..backplane.surveys import ConnectionInfo, Survey
from ..gateway.addresses import parse_address
from ..gateway.gateway import Gateway
from ..mistakes import MistakeError
from ..names import name_key
from ..quoting import quote
from ..rooms.kinds import KINDS
from ..rooms.names import MAX_LENGTH
from ..rooms.reading import PRESETS, read_room
from ..runtime.messages import (
    Block,
    CheckHealth,
    CloseRoom,
    CreateRoom,
    Describe,
    Done,
    Failure,
    ReadResults,
    RemoveName,
    RoomInfo,
    Stored,
)
from ..validation import apply_table
from .api import room_as_json
from .bodies import json_response, read_body
from .exports import results_as_csv, results_as_json
from .orders import give_order, order_routes
from .pages import page
from .room_requests import ask, describe_rooms, gateway_of

Endpoint = Callable[[Request], Awaitable[Response]]


class _Kick(Struct, frozen=True):
    """One connection by its id, or a player by room and name."""

    id: str = ""
    room: str = "main"
    name: str = ""
    block: bool = False

    def means(self, found: ConnectionInfo) -> bool:
        named = found.name is not None and name_key(found.name) == name_key(self.name)
        return found.open and (found.id == self.id or (named and found.room == self.room))


class _Name(Struct, frozen=True):
    name: str = ""


def has_token(request: Request) -> bool:
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    # Starlette decodes headers as Latin-1, so this gives back the bytes that were sent.
    matches = hmac.compare_digest(given.encode("latin-1"), request.app.state.token.encode())
    return scheme.lower() == "bearer" and matches


def _guarded(path: str, method: str, endpoint: Endpoint) -> Route:
    async def check_token(request: Request) -> Response:
        if not has_token(request):
            raise HTTPException(
                401,
                "This needs the header Authorization: Bearer TOKEN. `snakehall admin` shows the "
                "token.",
                {"WWW-Authenticate": "Bearer"},
            )
        return await endpoint(request)

    return Route(path, check_token, methods=[method])


async def overview(request: Request) -> Response:
    gateway = gateway_of(request)
    health = await gateway.backplane.request(CheckHealth())
    rooms = await describe_rooms(gateway)
    unhealthy = health.reason if isinstance(health, Failure) else ""
    problems = [room.problem for room in rooms if room.problem and room.problem not in unhealthy]
    return json_response(
        {
            "problem": "; ".join(filter(None, [unhealthy, *problems])) or None,
            "rooms": [room_as_json(request, room) for room in rooms],
            "blocked": sorted(gateway.directory.blocked),
            "removed": sorted(gateway.directory.removed),
        }
    )


async def create_room(request: Request) -> Response:
    gateway, table = gateway_of(request), await read_body(request)
    name = table.pop("name", None)
    if not isinstance(name, str):
        raise MistakeError('A room needs a name, as in {"name": "finals", "rules": "race"}.')
    config = read_room(name, table, "The room", gateway.limits.max_board_side)
    await _spare_busy_rooms(gateway, name)
    await ask(gateway, CreateRoom(config), Done)
    return json_response({"name": name}, 201)


async def _spare_busy_rooms(gateway: Gateway, name: str) -> None:
    """A room that nobody asked for makes way for a new one, but not while people are in it."""
    full = len(gateway.directory.rooms) >= gateway.limits.max_rooms
    for room in list(gateway.directory.rooms.values()):
        if room.optional and (full or room.name == name):
            info = await gateway.backplane.request(Describe(room.name))
            if isinstance(info, RoomInfo) and info.players:
                raise HTTPException(
                    409, f"That would close {room.name}, which is in use. Close a room first."
                )


async def close_room(request: Request) -> Response:
    await ask(gateway_of(request), CloseRoom(request.path_params["room"]), Done)
    return json_response({})


async def _list_connections(request: Request) -> list[ConnectionInfo]:
    reports = await gateway_of(request).backplane.survey(Survey(with_connections=True))
    return [connection for report in reports for connection in report.listing]


async def connections(request: Request) -> Response:
    return json_response(await _list_connections(request))


async def kick(request: Request) -> Response:
    gateway = gateway_of(request)
    whom = apply_table(_Kick(), await read_body(request), "The request")
    for found in await _list_connections(request):
        if whom.means(found):
            at, _, number = found.id.rpartition("/")
            await gateway.backplane.survey(Survey(kick=((at, int(number)),)))
            if whom.block:
                await ask(gateway, Block(found.address, True), Done)
            return json_response(found)
    raise HTTPException(404, f"Nobody is connected as {quote(whom.id or whom.name)}.")


async def block(request: Request) -> Response:
    try:
        address = str(parse_address(request.path_params["address"]))
    except ValueError:
        raise MistakeError(
            f"{quote(request.path_params['address'])} is not an IP address."
        ) from None
    await ask(gateway_of(request), Block(address, request.method == "PUT"), Done)
    return json_response({})


async def remove_name(removed: bool, request: Request) -> Response:
    name = apply_table(_Name(), await read_body(request), "The request").name
    if not 0 < len(name) <= 4 * MAX_LENGTH or not name_key(name):
        raise MistakeError('The request needs a player\'s name, as in {"name": "ana"}.')
    await ask(gateway_of(request), RemoveName(name_key(name), removed), Done)
    return json_response({})


def _results(write: Callable[[list[bytes]], bytes], media_type: str) -> Endpoint:
    async def export(request: Request) -> Response:
        asked = request.query_params.getlist("game") or [kind.game for kind in KINDS]
        games = tuple(dict.fromkeys(asked))
        records = await ask(gateway_of(request), ReadResults(games), Stored)
        return Response(await asyncio.to_thread(write, records.items), media_type=media_type)

    return export


async def admin_page(request: Request) -> Response:
    return page(request, "admin", presets=msgspec.to_builtins(PRESETS))


GUARDED = [
    _guarded("/api/overview", "GET", overview),
    _guarded("/api/rooms", "POST", create_room),
    _guarded("/api/rooms/{room}", "DELETE", close_room),
    *(_guarded(path, method, give_order) for method, path in order_routes()),
    _guarded("/api/connections", "GET", connections),
    _guarded("/api/kick", "POST", kick),
    _guarded("/api/names/remove", "POST", partial(remove_name, True)),
    _guarded("/api/names/restore", "POST", partial(remove_name, False)),
    _guarded("/api/blocked/{address}", "PUT", block),
    _guarded("/api/blocked/{address}", "DELETE", block),
    _guarded("/api/results.csv", "GET", _results(results_as_csv, "text/csv")),
    _guarded("/api/results.json", "GET", _results(results_as_json, "application/json")),
]
ROUTES = [Route("/admin", admin_page), *GUARDED]
