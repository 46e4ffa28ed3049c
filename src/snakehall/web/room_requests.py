"""How a web request reaches the rooms: over the backplane, like everything else."""

import asyncio
import secrets
from typing import TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import Request as WebRequest

from ..gateway.addresses import client_address
from ..gateway.gateway import Gateway
from ..rooms.config import RoomConfig
from ..rooms.kind import Kind
from ..rooms.kinds import kind_of
from ..runtime.messages import (
    Describe,
    Failure,
    HandIn,
    LongRequest,
    NotYet,
    Reply,
    Request,
    RoomInfo,
    TryChallenge,
)
from ..wording.quoting import quote
from ..wording.suggestions import suggest

ReplyT = TypeVar("ReplyT")


def gateway_of(request: WebRequest) -> Gateway:
    gateway: Gateway = request.app.state.gateway
    return gateway


def address_of(request: WebRequest) -> str:
    if not request.client:
        return ""
    forwarded_for = request.headers.getlist("x-forwarded-for")
    return client_address(request.client.host, forwarded_for, gateway_of(request).trusted_proxies)


def find_room(gateway: Gateway, name: str) -> RoomConfig:
    """Return the config of the room with this name, or raise a 404 that suggests another."""
    rooms = gateway.directory.rooms
    if name not in rooms:
        raise HTTPException(404, f"There is no room {quote(name)}. {suggest(name, rooms)}")
    return rooms[name]


async def find_kind(gateway: Gateway, name: str) -> Kind:
    """Return the kind of the room with this name, or raise a 404."""
    config = gateway.directory.rooms.get(name)
    if config:
        return kind_of(config.rules)
    # News of a room that was made a moment ago may not have reached this process yet.
    info = await ask(gateway, Describe(name), RoomInfo)
    return kind_of(info.rules)


async def ask(gateway: Gateway, request: Request, expect: type[ReplyT]) -> ReplyT:
    """Send a request to the runtime and return its reply. A Failure becomes an HTTP error."""
    reply = await gateway.backplane.request(request)
    if isinstance(reply, Failure):
        raise HTTPException(reply.status, reply.reason)
    assert isinstance(reply, expect)
    return reply


async def ask_patiently(gateway: Gateway, request: HandIn | TryChallenge) -> Reply:
    """Send a request that may take minutes, and send it again if its room moves meanwhile."""
    id = secrets.token_hex(8)
    reply: Reply = NotYet(is_known=False)
    while isinstance(reply, NotYet):
        asking = LongRequest(request.room, id, None if reply.is_known else request)
        reply = await gateway.backplane.request(asking)
    return reply


async def describe_rooms(gateway: Gateway) -> list[RoomInfo]:
    """Describe every room, except any that is closing or is between owners."""
    requests = [gateway.backplane.request(Describe(name)) for name in gateway.directory.rooms]
    replies = await asyncio.gather(*requests)
    return [reply for reply in replies if isinstance(reply, RoomInfo)]
