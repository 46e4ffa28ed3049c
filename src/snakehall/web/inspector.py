"""/inspect: a client's bytes, explained by the server's own codecs."""

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..mistakes import MistakeError
from ..protocols import PROTOCOLS, find_protocol, inspection
from ..protocols.pasted import Form, read_pasted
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
    form: Form = "auto"
    room: str = ""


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


def inspect_pasted(
    request: Request, wire: Wire, room: RoomConfig, text: str, form: Form
) -> inspection.Inspection:
    if len(text) > 3 * inspection.MAX_BYTES:
        raise MistakeError(
            f"That is too long: the most that can be inspected is {inspection.MAX_BYTES} bytes."
        )
    raw, read_as = read_pasted(text, form)
    found = inspection.inspect(wire, room, raw, gateway_of(request).limits.max_message_bytes)
    return msgspec.structs.replace(found, form=read_as)


async def inspect_page(request: Request) -> Response:
    return page(
        request,
        "inspect",
        protocols=PROTOCOLS,
        usual=_Pasted().protocol,
        rooms=gateway_of(request).directory.rooms,
    )


async def inspect_bytes(request: Request) -> Response:
    pasted = apply_table(
        _Pasted(), await read_body(request, 8 * inspection.MAX_BYTES), "The request"
    )
    wire, room = find_pairing(request, pasted.protocol, pasted.room or None)
    return json_response(inspect_pasted(request, wire, room, pasted.data, pasted.form))


ROUTES = [
    Route("/inspect", inspect_page),
    Route("/api/inspect", inspect_bytes, methods=["POST"]),
]
