"""/inspect: a client's bytes, explained by the server's own codecs."""

from typing import Literal

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..mistakes import MistakeError
from ..protocols import PROTOCOLS, find_protocol, inspection
from ..protocols.wire import Wire
from ..rooms.config import RoomConfig
from ..rooms.reading import default_room
from ..validation import apply_table
from .bodies import json_response, read_body
from .pages import page
from .room_requests import find_room, gateway_of


class _Pasted(msgspec.Struct, frozen=True):
    data: str = ""
    protocol: str = "native"
    form: Literal["auto", "hex", "base64", "text"] = "auto"


def find_pairing(request: Request, protocol: str, room: str | None) -> tuple[Wire, RoomConfig]:
    """With no room named: the protocol's own, or failing that one like it."""
    wire, gateway = find_protocol(protocol), gateway_of(request)
    if room is None:
        own = gateway.directory.rooms.get(wire.room)
        return wire, own if own and not wire.unfit(own) else default_room(wire.room)
    config = find_room(gateway, room)
    if reason := wire.unfit(config):
        raise MistakeError(f"That does not suit the room {room}: {reason}.")
    return wire, config


async def inspect_page(request: Request) -> Response:
    return page(request, "inspect", protocols=PROTOCOLS, usual=_Pasted().protocol)


async def inspect_bytes(request: Request) -> Response:
    pasted = apply_table(
        _Pasted(), await read_body(request, 8 * inspection.MAX_BYTES), "The request"
    )
    wire, room = find_pairing(request, pasted.protocol, None)
    return json_response(
        inspection.inspect(wire, room, inspection.read_bytes(pasted.data, pasted.form))
    )


ROUTES = [
    Route("/inspect", inspect_page),
    Route("/api/inspect", inspect_bytes, methods=["POST"]),
]
