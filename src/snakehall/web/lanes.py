"""Requests take turns, so that however many come, the game gets the loop in between.

HTTP shares its event loop with the ticks. Each request therefore goes down one of two lanes, the
usual one or the costly one. It holds one of its address's *places* from start to finish, and is
refused if none is free. To do any work it also needs a *turn*. A lane has few of those, and refuses
newcomers while too many requests want one.

A request that waits for its client neither has a turn nor wants one, so a slow client holds nobody
up. What such requests cost is memory. `max_http_connections` bounds how many there are, and only a
few of them at once may keep a long body.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager, suppress
from typing import NamedTuple

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..turns import Turns
from .admin import has_token
from .bodies import MAX_BODY_BYTES, MAX_ENTRY_BODY_BYTES
from .room_requests import address_of
from .site import site_of

_SHORT_BODY_BYTES = 64 * 1024
_MAX_LONG_BODIES = 128
_TURN = "snakehall.turn"  # where a request's scope has its first turn
_COSTLY_PATHS = re.compile(
    r"/qr/|/mcp|/api/inspect|/api/replays|/replay/|/starters/|/metrics"
    r"|/api/members/|/api/rooms/[^/]+/(brains/|challenges)"
)


class _Refusal(NamedTuple):
    status: int
    reason: str

    def response(self) -> JSONResponse:
        headers = {"Retry-After": "1", "Connection": "close"}
        return JSONResponse({"error": self.reason}, self.status, headers)


class Lane:
    """A lane lets a few requests work at once. The rest wait, and their addresses take turns."""

    def __init__(self, working: int, per_address: int, in_all: int) -> None:
        self.turns = Turns(working)
        self._per_address = per_address
        self._in_all = in_all
        self._places: Counter[str] = Counter()

    def refusal(self, address: str) -> _Refusal | None:
        """Say why there is no place for a request from this address, if there is none."""
        if self._places[address] >= self._per_address:
            reason = f"This address has {self._per_address} such requests under way, the limit."
            return _Refusal(429, reason)
        if self.turns.wanted >= self._in_all:
            reason = f"The server has {self._in_all} such requests under way, its limit."
            return _Refusal(503, reason)
        return None

    @contextmanager
    def place(self, address: str) -> Iterator[None]:
        self._places[address] += 1
        try:
            yield
        finally:
            self._places[address] -= 1
            if not self._places[address]:
                del self._places[address]


class Lanes:
    """This middleware sends each request down its lane. The host's requests skip the lanes."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._usual = Lane(working=8, per_address=600, in_all=1000)
        self._costly = Lane(working=1, per_address=128, in_all=256)
        self._long_bodies: set[int] = set()  # the `id` of each request that keeps one

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = Request(scope, receive)
        scope["path"] = site_of(request).own_path(scope["path"])
        if has_token(request):
            await self._app(scope, receive, send)
            return
        refusal = await self._serve_in_lane(request, send)
        if refusal:
            response = refusal.response()
            await response(scope, receive, send)

    async def _serve_in_lane(self, request: Request, send: Send) -> _Refusal | None:
        costly = bool(_COSTLY_PATHS.match(request.scope["path"]))
        lane = self._costly if costly else self._usual
        address = address_of(request)
        if refusal := lane.refusal(address):
            return refusal
        try:
            with lane.place(address), suppress(ClientDisconnect):
                # No route in the usual lane reads a stranger's body, so it need not be kept.
                body = await self._read_ahead(request, keep_body=costly)
                if isinstance(body, _Refusal):
                    return body
                receive = _receive_at_once(request, body)
                await self._serve_in_turns(request.scope, receive, send, lane, address)
        finally:
            self._long_bodies.discard(id(request))
        return None

    async def _read_ahead(self, request: Request, keep_body: bool) -> bytes | _Refusal:
        """Wait for the whole body and return it, or say why it cannot be kept."""
        is_an_entry = request.scope["path"].endswith("/brains/enter")
        most_bytes = MAX_ENTRY_BODY_BYTES if is_an_entry else MAX_BODY_BYTES
        body = bytearray()
        async for chunk in request.stream():
            if keep_body:
                body += chunk
            if len(body) > most_bytes:
                return _Refusal(413, f"The body is over the limit of {most_bytes} bytes.")
            if len(body) > _SHORT_BODY_BYTES:
                self._long_bodies.add(id(request))
                if len(self._long_bodies) > _MAX_LONG_BODIES:
                    reason = f"The server has {_MAX_LONG_BODIES} long bodies to read, its limit."
                    return _Refusal(503, reason)
        return bytes(body)

    async def _serve_in_turns(
        self, scope: Scope, receive: Receive, send: Send, lane: Lane, address: str
    ) -> None:
        """Hold a turn until the response begins, then queue again before each further piece."""
        first_turn = AsyncExitStack()
        scope[_TURN] = first_turn

        async def send_in_turns(message: Message) -> None:
            await first_turn.aclose()
            await send(message)
            if message.get("more_body"):
                async with lane.turns.turn(address):
                    pass

        async with first_turn:
            await first_turn.enter_async_context(lane.turns.turn(address))
            await self._app(scope, receive, send_in_turns)


async def give_up_turn(request: Request) -> None:
    """Let others work, since this request will do little more than wait."""
    if _TURN in request.scope:
        await request.scope[_TURN].aclose()


def _receive_at_once(request: Request, body: bytes) -> Receive:
    """Return a `receive` that gives the body, which has been read already."""
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def receive() -> Message:
        if unread:
            return unread.pop()
        return await request.receive()

    return receive
