"""A place in a room that outlasts its connections."""

import asyncio
import random
import time
from collections.abc import Callable
from contextlib import suppress

from ..protocols.wire import Data, Outbound, Ping, Pong, Said, UnknownValueError
from ..quoting import printable
from ..rooms.commands import Join, Leave
from ..rooms.notices import Joined, Refusal
from ..rooms.snake.messages import Died, Respawn
from ..rooms.tictactoe.messages import Again, OpponentLeft
from .address import Address
from .link import ConnectError, Link

_PING_EVERY_S = 2
_SILENCE_LIMIT_S = 10
# The server may be back, or have noticed that our last connection died, in a moment.
_PASSING = {"shutting_down", "timed_out", "too_many_connections", "at_capacity", "name_taken"}
# These say only that one message was ignored. A protocol that sends no codes gives "unknown".
_HARMLESS = {
    "malformed",
    "expected_binary",
    "not_joined",
    "already_joined",
    "wrong_game",
    "illegal_move",
    "no_room",
    "too_fast",
    "unknown",
}
_DETAIL_LENGTH = 120


class Session:
    """Joins as `name`, or watches without one. `run` ends only by raising ConnectError."""

    def __init__(self, address: Address, name: str | None, secret: str | None = None) -> None:
        if name is None and not address.wire.has_spectators:
            raise ConnectError(f"The {address.wire.name} protocol has no spectators. Use play.")
        self.address = address
        self.title = (
            f"{address.room if address.wire.name == 'native' else address.wire.name} @ {address}"
        )
        self.playing = name is not None
        self.online = False
        self.latency_ms: float | None = None
        self._join = None if name is None else Join(name, secret)
        self._link: Link | None = None
        self._established = False  # the server has let us in at least once
        self._failure: ConnectError | None = None
        self._wanted = asyncio.Event()  # cleared while the game, not a fault, has disconnected us
        self._heard_at = self._pinged_at = 0.0

    async def run(self, receive: Callable[[Outbound], None]) -> None:
        self._receive = receive
        self._wanted.set()
        while True:
            try:
                await self._stay_connected()
            except ConnectError:
                if not self._established:
                    raise
            if self._failure:
                raise self._failure
            if not self._established:
                raise ConnectError(f"The server at {self.address} closed the connection at once.")
            if self._wanted.is_set():
                self.online = False
                await asyncio.sleep(0.3 + random.random() * 0.7)
            await self._wanted.wait()

    def send(self, message: Said) -> None:
        if isinstance(message, Respawn | Again):
            self._wanted.set()
        if self._link:
            self._link.say(message)

    def give_up(self, reason: str) -> None:
        """Makes `run` raise. No seat is left held in a room that was a mistake."""
        self._failure = ConnectError(reason)
        if self._link:
            self._link.say(Leave())
            self._link.close()

    async def _stay_connected(self) -> None:
        def on_data(data: Data) -> None:
            if self._failure:
                return None
            self._heard_at = time.monotonic()
            try:
                messages = list(link.side.receive(data))
            except UnknownValueError as error:
                self._failure = self._needs_upgrade(error)
                return link.close()
            except ValueError as error:
                wire = self.address.wire.name
                self._failure = ConnectError(
                    f"The server at {self.address} does not speak {wire}: {error}."
                )
                return link.close()
            for message in messages:
                self._hear(link, message)
            return None

        link = Link(self.address, on_data, self._on_pong)
        try:
            await link.open()
            self._link, self.online, self._heard_at = link, True, time.monotonic()
            if self._failure:
                return
            link.write(link.side.send(self._join) if self._join else link.side.watch())
            while not link.closed.is_set():
                self._pinged_at = time.monotonic()
                if link.ping() and self._pinged_at - self._heard_at > _SILENCE_LIMIT_S:
                    break
                with suppress(TimeoutError):
                    async with asyncio.timeout(_PING_EVERY_S):
                        await link.closed.wait()
        finally:
            self._link = None
            link.close()

    def _needs_upgrade(self, error: UnknownValueError) -> ConnectError:
        sent = "rules" if error.message_type == "hello" else f'a "{error.message_type}"'
        detail = printable(str(error)[:_DETAIL_LENGTH])
        return ConnectError(
            f"The server at {self.address} sent {sent} that this Snakehall does not understand "
            f"({detail}). Upgrade Snakehall, and try again."
        )

    def _on_pong(self) -> None:
        self._heard_at = time.monotonic()
        self.latency_ms = (self._heard_at - self._pinged_at) * 1000

    def _hear(self, link: Link, message: Outbound) -> None:
        match message:
            case Pong():
                self._on_pong()
            case Ping():
                link.say(Pong())
            case Died() | OpponentLeft() if not self.address.wire.websocket:
                self._wanted.clear()
            case Refusal(code) if code not in _HARMLESS:
                # A code from a newer server ends the session too: retrying may never help.
                if not (self._established and code in _PASSING):
                    advice = message.reason or message.hint
                    self._failure = ConnectError(
                        f"The server says: {message.msg}. {advice}".strip()
                    )
                    self._failure.code = code
                return link.close()
        # On WebSocket, broadcasts come before our join has been judged.
        if isinstance(message, Joined) or not (self._join and self.address.wire.websocket):
            self._established = True
        return self._receive(message)
