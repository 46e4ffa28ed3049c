"""The host's orders to one room, such as `POST /api/rooms/main/pause`.

Each kind of room lists its orders by method and path, and two kinds may list the same ones. So
every such route leads to `give_order`, which looks the request up in the room's own kind.
"""

import secrets
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import compile_path

from ..rooms.kind import Kind
from ..rooms.kinds import KINDS
from ..rooms.orders import Order, Release
from ..runtime.messages import Control, RoomInfo
from ..validation import apply_table
from .bodies import json_response, read_body
from .room_requests import ask, find_kind, gateway_of

_ORDERS_OF_EVERY_KIND: Mapping[tuple[str, str], Order] = {("POST", "release"): Release()}


class _Meaning(NamedTuple):
    """What a request's method and path mean to one kind of room."""

    default: Order
    from_path: dict[str, str]  # fields of the order, such as the name in bots/{name}


def order_routes() -> list[tuple[str, str]]:
    """Return each method and path at which some kind of room takes an order."""
    routes = [route for kind in KINDS for route in _orders_of(kind)]
    return list(dict.fromkeys(routes))


async def give_order(request: Request) -> Response:
    gateway = gateway_of(request)
    room = request.path_params["room"]
    kind = await find_kind(gateway, room)
    meaning = _meaning_for(kind, request)
    if meaning is None:
        intended = next(other for other in KINDS if _meaning_for(other, request))
        raise HTTPException(
            409, f"That is for {intended.name} rooms, and this is a {kind.name} room."
        )

    fields = await read_body(request) | meaning.from_path
    order = apply_table(meaning.default, fields, "The request")
    if hasattr(order, "id"):
        # The order starts something, and a room has no calendar to name that by.
        order = apply_table(order, {"id": _new_id(room)}, "The request")
    return json_response(await ask(gateway, Control(room, order), RoomInfo))


def _orders_of(kind: Kind) -> dict[tuple[str, str], Order]:
    """Return the orders that a kind of room takes, by method and whole path."""
    orders = {**_ORDERS_OF_EVERY_KIND, **kind.orders}
    return {
        (method, "/api/rooms/{room}/" + path): order for (method, path), order in orders.items()
    }


def _meaning_for(kind: Kind, request: Request) -> _Meaning | None:
    for (method, path), order in _orders_of(kind).items():
        pattern, _, _ = compile_path(path)
        found = pattern.match(request.scope["path"])
        if found and method == request.method:
            from_path = found.groupdict()
            del from_path["room"]
            return _Meaning(order, from_path)
    return None


def _new_id(room: str) -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{room}-{secrets.token_hex(2)}"
