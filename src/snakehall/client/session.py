"""A place in a room that outlasts its connections.

A session connects, joins, and hands on what it hears. If the first connection fails, that is the
player's to put right, so it is an error. Once the server has let us in, a lost connection is made
again and the join is repeated, until the server refuses us in a way that waiting cannot mend, or
sends something that we cannot understand.
"""

import asyncio
import random
import time
from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from ..protocols.wire import Data, Outbound, Ping, Pong, Said, UnknownValueError
from ..rooms.commands import Join, Leave
from ..rooms.notices import Joined, Refusal
from ..rooms.snake.messages import Died, Respawn
from ..rooms.tictactoe.messages import Again, OpponentLeft
from ..wording.quoting import printable
from .address import Address
from .link import ConnectError, Link

_PING_EVERY_S = 2
_SILENCE_LIMIT_S = 10
# The wait before connecting again is random, so that a class does not come back all at once.
_SHORTEST_RETRY_S = 0.3
_LONGEST_RETRY_S = 1.0

# These refusals may pass: soon the server may be back, or notice that our last connection died.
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
    """A session joins as `name`, or watches if it has none."""

    _receive: Callable[[Outbound], None]

    def __init__(self, address: Address, name: str | None, secret: str | None = None) -> None:
        wire = address.wire
        if name is None and not wire.has_spectators:
            raise ConnectError(f"The {wire.name} protocol has no spectators. Use play.")
        self.address = address
        # Only native chooses its room. For the others, the host has chosen it.
        place = address.room if wire.name == "native" else wire.name
        self.title = f"{place} @ {address}"
        self.playing = name is not None
        self.online = False
        self.latency_ms: float | None = None
        self._join = None if name is None else Join(name, secret)
        self._link: Link | None = None
        self._established = False  # whether the server has ever let us in
        self._failure: ConnectError | None = None  # what `run` is about to raise
        # This is cleared while it is the game, and not a fault, that has disconnected us.
        self._wanted = asyncio.Event()
        self._heard_at = 0.0
        self._pinged_at = 0.0

    async def run(self, receive: Callable[[Outbound], None]) -> None:
        """Give each message to `receive`. This ends only by raising ConnectError."""
        self._receive = receive
        self._wanted.set()
        while True:
            try:
                await self._run_connection()
            except ConnectError:
                if not self._established:
                    raise
            if self._failure:
                raise self._failure
            if not self._established:
                raise ConnectError(f"The server at {self.address} closed the connection at once.")
            if self._wanted.is_set():
                self.online = False
                await asyncio.sleep(random.uniform(_SHORTEST_RETRY_S, _LONGEST_RETRY_S))
            await self._wanted.wait()

    def send(self, message: Said) -> None:
        """Send a message if we are connected. Asking to play again also connects again."""
        if isinstance(message, Respawn | Again):
            self._wanted.set()
        if self._link:
            self._link.say(message)

    def give_up(self, reason: str) -> None:
        """Make `run` raise, and leave the room, so that no seat is held there by mistake."""
        self._failure = ConnectError(reason)
        if self._link:
            self._link.say(Leave())
            self._link.close()

    async def _run_connection(self) -> None:
        """Connect, join or watch, and return once the connection has ended."""

        def on_data(data: Data) -> None:
            self._on_data(link, data)

        link = Link(self.address, on_data, self._on_pong)
        try:
            await link.open()
            self._link = link
            self.online = True
            self._heard_at = time.monotonic()
            if self._failure:
                return
            if self._join:
                link.say(replace(self._join, returning=self._established))
            else:
                link.write(link.side.watch())
            await self._keep_alive(link)
        finally:
            self._link = None
            link.close()

    async def _keep_alive(self, link: Link) -> None:
        """Ping the server until the link closes, or the server has been silent for too long."""
        while not link.closed.is_set():
            self._pinged_at = time.monotonic()
            # Silence means nothing on a protocol that has no ping.
            can_ping = link.ping()
            silence_s = self._pinged_at - self._heard_at
            if can_ping and silence_s > _SILENCE_LIMIT_S:
                return
            with suppress(TimeoutError):
                async with asyncio.timeout(_PING_EVERY_S):
                    await link.closed.wait()

    def _on_data(self, link: Link, data: Data) -> None:
        # What follows a failure, such as rules that we could not read, would be misunderstood.
        if self._failure:
            return
        self._heard_at = time.monotonic()
        try:
            messages = list(link.side.receive(data))
        except ValueError as error:
            self._failure = self._explain_unreadable(error)
            link.close()
            return
        for message in messages:
            self._hear(link, message)

    def _explain_unreadable(self, error: ValueError) -> ConnectError:
        server = f"The server at {self.address}"
        if not isinstance(error, UnknownValueError):
            return ConnectError(f"{server} does not speak {self.address.wire.name}: {error}.")
        sent = "rules" if error.message_type == "hello" else f'a "{error.message_type}"'
        detail = printable(str(error)[:_DETAIL_LENGTH])
        return ConnectError(
            f"{server} sent {sent} that this Snakehall does not understand ({detail}). "
            "Upgrade Snakehall, and try again."
        )

    def _on_pong(self) -> None:
        self._heard_at = time.monotonic()
        self.latency_ms = (self._heard_at - self._pinged_at) * 1000

    def _hear(self, link: Link, message: Outbound) -> None:
        """Act on a message that concerns the connection, and hand on any that does not end it."""
        websocket = self.address.wire.websocket
        match message:
            case Pong():
                self._on_pong()
            case Ping():
                link.say(Pong())
            case Died() | OpponentLeft() if not websocket:
                # A TCP protocol closes the connection when the game ends.
                self._wanted.clear()
            case Refusal(code) if code not in _HARMLESS:
                self._on_refusal(message)
                link.close()
                return
        # On WebSocket, broadcasts come before our join has been judged, and so prove nothing.
        needs_joined = self.playing and websocket
        if isinstance(message, Joined) or not needs_joined:
            self._established = True
        self._receive(message)

    def _on_refusal(self, refusal: Refusal) -> None:
        """End the session, unless the refusal is known to pass. A newer server's code is not."""
        if self._established and refusal.code in _PASSING:
            return
        advice = refusal.reason or refusal.hint
        # A player is sent away for many reasons, of which being removed is only one.
        words = advice if refusal.code == "kicked" and advice else f"{refusal.msg}. {advice}"
        self._failure = ConnectError(f"The server says: {words}".strip())
        self._failure.code = refusal.code
