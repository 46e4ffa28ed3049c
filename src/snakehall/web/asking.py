"""How a web request reaches the rooms: over the backplane, like everything else."""

import asyncio
from typing import Any, TypeVar

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.requests import Request as WebRequest
from starlette.responses import Response

from ..backplane.messages import Describe, Failure, Request, RoomInfo
from ..gateway.gateway import Gateway
from ..hints import MistakeError, quote, suggest
from ..rooms.config import RoomConfig

ReplyT = TypeVar("ReplyT")


def gateway_of(request: WebRequest) -> Gateway:
    gateway: Gateway = request.app.state.gateway
    return gateway


def find_room(gateway: Gateway, name: str) -> RoomConfig:
    rooms = gateway.directory.rooms
    if name not in rooms:
        raise HTTPException(404, f"There is no room {quote(name)}. {suggest(name, rooms)}")
    return rooms[name]


async def ask(gateway: Gateway, request: Request, expect: type[ReplyT]) -> ReplyT:
    reply = await gateway.backplane.request(request)
    if isinstance(reply, Failure):
        raise HTTPException(reply.status, reply.reason)
    assert isinstance(reply, expect)
    return reply


async def describe_rooms(gateway: Gateway) -> list[RoomInfo]:
    """A room that is closing, or between owners, is left out."""
    asked = [gateway.backplane.request(Describe(name)) for name in gateway.directory.rooms]
    return [reply for reply in await asyncio.gather(*asked) if isinstance(reply, RoomInfo)]


async def read_body(request: WebRequest, max_bytes: int = 64 * 1024) -> dict[str, Any]:
    """A JSON object. No body at all is an empty one."""
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > max_bytes:
                raise HTTPException(413, f"The body is over the limit of {max_bytes} bytes.")
        return msgspec.json.decode(body or b"{}", type=dict[str, Any])
    except (ValueError, RecursionError, ClientDisconnect) as error:
        raise MistakeError(f"The body must be a JSON object: {error}.") from None


def json_response(content: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, media_type="application/json")
