"""The host's controls: a JSON API behind a token, and the page that drives it."""

import hmac
from collections.abc import Awaitable, Callable
from functools import partial

from msgspec import Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..backplane.surveys import ConnectionInfo, Survey
from ..course.challenges import challenges
from ..games.snake.rules import SnakeRules
from ..gateway.addresses import parse_address
from ..gateway.gateway import Gateway
from ..mistakes import MistakeError
from ..names import name_key
from ..rooms.kinds import KINDS
from ..rooms.reading import read_room
from ..runtime.messages import (
    Block,
    CheckHealth,
    CloseRoom,
    CreateRoom,
    DeleteRoom,
    Done,
    Failure,
    Reply,
    RoomInfo,
)
from ..tournament.exam import USUAL_OPPONENTS
from ..wording.quoting import quote
from . import marks
from .api import room_as_json, view
from .backup import backup_zip
from .bodies import json_response, read_body, read_fields
from .class_view import give_class_list, link_pupil, list_class, pupils_code, renew_slips
from .collecting import code_zip, delete_freed_code, list_code
from .exports import results_csv, results_json
from .new_secrets import give_new_secret
from .orders import give_order, order_routes
from .pages import page
from .removed_names import remove_name, restore_name, search_names
from .room_requests import ask, describe_rooms, gateway_of

Endpoint = Callable[[Request], Awaitable[Response]]


class _Kick(Struct, frozen=True):
    """The body of a kick. It names a connection by its id, or a player by room and name."""

    id: str = ""
    room: str = "main"
    name: str = ""
    block: bool = False

    def matches(self, connection: ConnectionInfo) -> bool:
        if not connection.open:
            return False
        if connection.id == self.id:
            return True
        if connection.name is None or connection.room != self.room:
            return False
        return name_key(connection.name) == name_key(self.name)


def has_token(request: Request) -> bool:
    """Tell whether the request carries the host's token."""
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    # Starlette decodes headers as Latin-1, so this gives back the bytes that were sent.
    matches = hmac.compare_digest(given.encode("latin-1"), request.app.state.token.encode())
    return scheme.lower() == "bearer" and matches


def _guarded(path: str, method: str, endpoint: Endpoint) -> Route:
    """Return a route that answers 401 unless the request has the token."""

    async def check_token(request: Request) -> Response:
        if not has_token(request):
            raise HTTPException(
                401,
                "This needs the header Authorization: Bearer TOKEN. `snakehall admin` shows the "
                "token.",
                headers={"WWW-Authenticate": "Bearer"},
            )
        return await endpoint(request)

    return Route(path, check_token, methods=[method])


async def overview(request: Request) -> Response:
    gateway = gateway_of(request)
    health = await gateway.backplane.request(CheckHealth())
    rooms = await describe_rooms(gateway)
    return json_response(
        {
            "problem": _describe_problems(health, rooms),
            "rooms": [room_as_json(request, room) for room in rooms],
            "closed": sorted(gateway.directory.shelved),
            "blocked": sorted(gateway.directory.blocked),
            "removed": sorted(gateway.directory.removed),
        }
    )


def _describe_problems(health: Reply, rooms: list[RoomInfo]) -> str | None:
    """Put all that is wrong in one line, or return None if nothing is."""
    health_reason = health.reason if isinstance(health, Failure) else ""
    problems = [health_reason] if health_reason else []
    for room in rooms:
        # The health check may have told of this problem already.
        if room.problem and room.problem not in health_reason:
            problems.append(room.problem)
    return "; ".join(problems) if problems else None


async def create_room(request: Request) -> Response:
    gateway = gateway_of(request)
    table = await read_body(request)
    name = table.pop("name", None)
    if not isinstance(name, str):
        raise MistakeError('A room needs a name, as in {"name": "finals", "rules": "race"}.')
    config = read_room(name, table, "The room", gateway.limits.max_board_side)
    if _cannot_be_won(config.rules):
        raise MistakeError("A snake wins here by growing, so the room needs at least 1 food.")
    await ask(gateway, CreateRoom(config), Done)
    return json_response({"name": name}, 201)


def _cannot_be_won(rules: object) -> bool:
    """Only a new room is refused for this. One that is stored or configured still opens."""
    if not isinstance(rules, SnakeRules) or not rules.snake_win_length:
        return False
    return not (rules.food_count or rules.extra_food_percent or rules.always_grows)


async def close_room(request: Request) -> Response:
    await ask(gateway_of(request), CloseRoom(request.path_params["room"]), Done)
    return json_response({})


async def reopen_room(request: Request) -> Response:
    gateway = gateway_of(request)
    name = request.path_params["room"]
    if name not in gateway.directory.shelved:
        raise HTTPException(404, f"There is no closed contest {quote(name)}.")
    await ask(gateway, CreateRoom(gateway.directory.shelved[name]), Done)
    return json_response({})


async def delete_room(request: Request) -> Response:
    await ask(gateway_of(request), DeleteRoom(request.path_params["room"]), Done)
    return json_response({})


async def _list_connections(gateway: Gateway) -> list[ConnectionInfo]:
    """Return the connections of every gateway, in this process or another."""
    reports = await gateway.backplane.survey(Survey(with_connections=True))
    return [connection for report in reports for connection in report.listing]


async def connections(request: Request) -> Response:
    return json_response(await _list_connections(gateway_of(request)))


async def kick(request: Request) -> Response:
    gateway = gateway_of(request)
    target = await read_fields(request, _Kick())
    for connection in await _list_connections(gateway):
        if target.matches(connection):
            await _disconnect(gateway, connection)
            if target.block:
                await ask(gateway, Block(connection.address, blocked=True), Done)
            return json_response(connection)
    raise HTTPException(404, f"Nobody is connected as {quote(target.id or target.name)}.")


async def _disconnect(gateway: Gateway, connection: ConnectionInfo) -> None:
    its_gateway, _, number = connection.id.rpartition("/")
    connection_id = (its_gateway, int(number))
    await gateway.backplane.survey(Survey(kick=(connection_id,)))


async def set_blocked(request: Request, *, blocked: bool) -> Response:
    given = request.path_params["address"]
    try:
        address = str(parse_address(given))
    except ValueError:
        raise MistakeError(f"{quote(given)} is not an IP address.") from None
    await ask(gateway_of(request), Block(address, blocked), Done)
    return json_response({})


async def admin_page(request: Request) -> Response:
    return page(request, "admin", opponents=USUAL_OPPONENTS, challenges=len(challenges()))


_HOST_VIEWS = {name for kind in KINDS for name in kind.host_views}

GUARDED = [
    _guarded("/api/overview", "GET", overview),
    _guarded("/api/rooms", "POST", create_room),
    _guarded("/api/rooms/{room}", "DELETE", close_room),
    _guarded("/api/rooms/{room}/reopen", "POST", reopen_room),
    _guarded("/api/rooms/{room}/delete", "POST", delete_room),
    *(_guarded(path, method, give_order) for method, path in order_routes()),
    *(
        _guarded("/api/rooms/{room}/" + name, "GET", partial(view, name, for_the_host=True))
        for name in sorted(_HOST_VIEWS)
    ),
    _guarded("/api/rooms/{room}/secret", "POST", give_new_secret),
    _guarded("/api/rooms/{room}/brains", "GET", list_code),
    _guarded("/api/rooms/{room}/brains.zip", "GET", code_zip),
    _guarded("/api/rooms/{room}/brains", "DELETE", delete_freed_code),
    _guarded("/api/rooms/{room}/class", "GET", list_class),
    _guarded("/api/rooms/{room}/class/code", "GET", pupils_code),
    _guarded("/api/rooms/{room}/class", "PUT", give_class_list),
    _guarded("/api/rooms/{room}/class/link", "POST", link_pupil),
    _guarded("/api/rooms/{room}/class/secrets", "POST", renew_slips),
    _guarded("/api/rooms/{room}/marking", "POST", marks.start_marking),
    _guarded("/api/rooms/{room}/marking", "GET", marks.describe_marking),
    _guarded("/api/rooms/{room}/marking/comment", "POST", marks.write_comment),
    _guarded("/api/rooms/{room}/marking/page", "GET", marks.pupils_page),
    _guarded("/api/rooms/{room}/marking/hand-back", "POST", marks.hand_back),
    _guarded("/api/rooms/{room}/marks.csv", "GET", marks.marks_csv),
    _guarded("/api/rooms/{room}/gradebook.csv", "GET", marks.gradebook_csv),
    _guarded("/api/rooms/{room}/feedback.zip", "GET", marks.feedback_zip),
    _guarded("/api/backup.zip", "GET", backup_zip),
    _guarded("/api/connections", "GET", connections),
    _guarded("/api/kick", "POST", kick),
    _guarded("/api/names", "GET", search_names),
    _guarded("/api/names/remove", "POST", remove_name),
    _guarded("/api/names/restore", "POST", restore_name),
    _guarded("/api/blocked/{address}", "PUT", partial(set_blocked, blocked=True)),
    _guarded("/api/blocked/{address}", "DELETE", partial(set_blocked, blocked=False)),
    _guarded("/api/results.csv", "GET", results_csv),
    _guarded("/api/results.json", "GET", results_json),
]
ROUTES = [Route("/admin", admin_page), *GUARDED]
