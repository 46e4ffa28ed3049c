"""/inspect: a client's bytes, explained by the server's own codecs."""

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..mistakes import MistakeError
from ..protocols import PROTOCOLS, find_protocol, inspection
from ..protocols.inspection import FrameKind, Sender
from ..protocols.pasted import Form, read_pasted
from ..protocols.wire import Wire
from ..rooms.config import RoomConfig
from ..rooms.reading import default_room
from .bodies import json_response, read_fields
from .pages import page
from .room_requests import find_room, gateway_of

_MAX_PASTED_LENGTH = 3 * inspection.MAX_BYTES  # in hex, a byte is two digits and a space
MAX_REQUEST_BYTES = 8 * inspection.MAX_BYTES  # JSON's escapes make the pasted text longer still


class _Pasted(msgspec.Struct, frozen=True):
    data: str = ""
    protocol: str = "native"
    form: Form = "auto"
    room: str = ""
    sender: Sender = "auto"
    frame: FrameKind = "auto"


def find_pairing(request: Request, protocol: str, room: str | None) -> tuple[Wire, RoomConfig]:
    """Return a protocol, and a room that it can play.

    If no room is named, that is the protocol's usual room. If this server has no such room, or has
    one that does not suit the protocol, the default config of that room stands in for it.
    """
    wire = find_protocol(protocol)
    gateway = gateway_of(request)
    if room is None:
        usual = gateway.directory.rooms.get(wire.room)
        if usual and not wire.unfit(usual):
            return wire, usual
        return wire, default_room(wire.room)
    config = find_room(gateway, room)
    if reason := wire.unfit(config):
        raise MistakeError(f"That does not suit the room {room}: {reason}.")
    return wire, config


def inspect_pasted(
    request: Request,
    wire: Wire,
    room: RoomConfig,
    text: str,
    form: Form,
    sender: Sender,
    frame: FrameKind,
) -> inspection.Inspection:
    """Turn pasted text into bytes, and explain them as this server would read them."""
    if len(text) > _MAX_PASTED_LENGTH:
        raise MistakeError(
            f"That is too long: the most that can be inspected is {inspection.MAX_BYTES} bytes."
        )
    data, read_as = read_pasted(text, form)
    max_bytes = gateway_of(request).limits.max_message_bytes
    found = inspection.inspect(
        wire, room, data, max_bytes, sender=sender, frame=frame, pasted_as_text=read_as == "text"
    )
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
    pasted = await read_fields(request, _Pasted(), MAX_REQUEST_BYTES)
    wire, room = find_pairing(request, pasted.protocol, pasted.room or None)
    found = inspect_pasted(
        request, wire, room, pasted.data, pasted.form, pasted.sender, pasted.frame
    )
    return json_response(found)


ROUTES = [
    Route("/inspect", inspect_page),
    Route("/api/inspect", inspect_bytes, methods=["POST"]),
]
