"""Requests take turns, so that however many come, the game gets the loop in between."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..gateway.addresses import client_address
from .admin import has_token
from .room_requests import gateway_of
from .site import site_of

MAX_BODY_BYTES = 512 * 1024
_COSTLY = ("/qr/", "/mcp", "/api/inspect", "/api/replays", "/replay/", "/starters/", "/metrics")


class Lane:
    """A few requests work at once. The rest wait, and their addresses take turns."""

    def __init__(self, working: int, per_address: int, in_all: int) -> None:
        self._free, self._per_address, self._in_all = working, per_address, in_all
        self._inside: Counter[str] = Counter()
        self._waiting: dict[str, deque[asyncio.Future[None]]] = {}

    def refusal(self, address: str) -> tuple[int, str] | None:
        if self._inside[address] >= self._per_address:
            return 429, f"This address has {self._per_address} such requests under way, the limit."
        if self._inside.total() >= self._in_all:
            return 503, f"The server has {self._in_all} such requests under way, its limit."
        return None

    @contextmanager
    def place(self, address: str) -> Iterator[None]:
        self._inside[address] += 1
        try:
            yield
        finally:
            self._inside[address] -= 1
            if not self._inside[address]:
                del self._inside[address]

    @asynccontextmanager
    async def turn(self, address: str) -> AsyncIterator[None]:
        granted: asyncio.Future[None] = asyncio.Future()
        self._waiting.setdefault(address, deque()).append(granted)
        self._grant()
        try:
            await granted
            await asyncio.sleep(0)  # work that never waits would otherwise run back to back
            yield
        finally:
            self._free += not granted.cancelled()
            self._grant()

    def _grant(self) -> None:
        while self._free and self._waiting:
            queue = self._waiting.pop(address := next(iter(self._waiting)))
            if not (granted := queue.popleft()).cancelled():
                self._free -= 1
                granted.set_result(None)
            if queue:
                self._waiting[address] = queue


class Lanes:
    """Middleware. No request has a turn while it waits for its client. The host needs none."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._usual = Lane(working=8, per_address=600, in_all=1000)
        self._costly = Lane(working=1, per_address=128, in_all=256)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        scope["path"] = site_of(request).own_path(scope["path"])
        if has_token(request):
            return await self._app(scope, receive, send)
        lane = self._costly if scope["path"].startswith(_COSTLY) else self._usual
        address = _address_of(request)
        if not (refusal := lane.refusal(address)):
            with lane.place(address), suppress(ClientDisconnect):
                refusal = await self._serve(request, send, lane, address)
        if refusal:
            headers = {"Retry-After": "1", "Connection": "close"}
            await JSONResponse({"error": refusal[1]}, refusal[0], headers)(scope, receive, send)
        return None

    async def _serve(
        self, request: Request, send: Send, lane: Lane, address: str
    ) -> tuple[int, str] | None:
        body = bytearray()
        async for chunk in request.stream():
            if lane is self._usual and chunk:
                continue  # no route there reads a stranger's body
            body += chunk
            if len(body) > MAX_BODY_BYTES:
                return 413, f"The body is over the limit of {MAX_BODY_BYTES} bytes."
        unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]
        del body

        async def receive() -> Message:
            return unread.pop() if unread else await request.receive()

        async def send_in_turns(message: Message) -> None:
            await first_turn.aclose()
            await send(message)
            if message.get("more_body"):
                async with lane.turn(address):
                    pass

        async with AsyncExitStack() as first_turn:
            await first_turn.enter_async_context(lane.turn(address))
            await self._app(request.scope, receive, send_in_turns)
        return None


def _address_of(request: Request) -> str:
    if not request.client:
        return ""
    forwarded_for = request.headers.getlist("x-forwarded-for")
    return client_address(request.client.host, forwarded_for, gateway_of(request).trusted_proxies)
