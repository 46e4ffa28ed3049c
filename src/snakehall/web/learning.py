"""For people writing a client: starter projects, the inspector and the schema."""

import io
import zipfile
from dataclasses import replace
from functools import cache
from typing import Any, Literal

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..client.address import read_address
from ..hints import MistakeError, apply_table, quote, suggest
from ..protocols import PROTOCOLS, find_protocol, inspection, native
from ..protocols.wire import Wire
from ..rooms.config import RoomConfig, default_room
from ..starters import STARTERS, make_project
from .asking import find_room, gateway_of, json_response, read_body
from .pages import Markup, page
from .site import site_of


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


def project_for(request: Request, language: str, room: str) -> dict[str, str]:
    if find_room(gateway_of(request), room).game != "snake":
        raise MistakeError(f"The starters play snake, and the room {room} does not.")
    url = site_of(request).url_for(request)
    address = read_address(url, room)
    # An http:// address with no port means 80 here, not the default port.
    if not address.secure and not url.endswith(f":{address.port}"):
        address = replace(address, port=80)
    return make_project(language, address)


async def starter_zip(request: Request) -> Response:
    language = request.path_params["language"]
    if language not in STARTERS:
        raise HTTPException(
            404, f"There is no starter for {quote(language)}. {suggest(language, STARTERS)}"
        )
    project = project_for(request, language, request.query_params.get("room", "main"))
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        for name, text in project.items():
            files.writestr(f"snakehall-{language}/{name}", text)
    disposition = f'attachment; filename="snakehall-{language}.zip"'
    return Response(
        archive.getvalue(), 200, {"Content-Disposition": disposition}, "application/zip"
    )


async def inspect_page(request: Request) -> Response:
    options = "".join(
        f"<option{' selected' * (name == _Pasted().protocol)}>{name}</option>" for name in PROTOCOLS
    )
    return page("inspect", "Inspect", protocols=Markup(options))


async def inspect_bytes(request: Request) -> Response:
    pasted = apply_table(
        _Pasted(), await read_body(request, 8 * inspection.MAX_BYTES), "The request"
    )
    wire, room = find_pairing(request, pasted.protocol, None)
    return json_response(
        inspection.inspect(wire, room, inspection.read_bytes(pasted.data, pasted.form))
    )


@cache
def native_schema() -> dict[str, Any]:
    (client, server), definitions = msgspec.json.schema_components(
        [native.ClientMessage, native.ServerMessage]
    )
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Snakehall's native protocol, version {native.VERSION}",
        "anyOf": [{"$ref": "#/$defs/ClientMessage"}, {"$ref": "#/$defs/ServerMessage"}],
        "$defs": {"ClientMessage": client, "ServerMessage": server, **definitions},
    }


async def schema(request: Request) -> Response:
    return json_response(native_schema())


ROUTES = [
    Route("/starters/{language}.zip", starter_zip),
    Route("/inspect", inspect_page),
    Route("/api/inspect", inspect_bytes, methods=["POST"]),
    Route("/api/schema.json", schema),
]
