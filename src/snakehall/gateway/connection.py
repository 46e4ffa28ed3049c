"""One client in one room: bytes in become commands, and notices become bytes out."""

import asyncio
import logging
import socket
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ..backplane.surveys import ConnectionInfo
from ..protocols.wire import Data, Hangup, Inbound, Ping, Pong, Private, ServerSide, Wire
from ..quoting import quote
from ..rooms.commands import Disconnect, Join, Leave, Move
from ..rooms.locks import hash_secret
from ..rooms.notices import JOIN_REFUSALS, Joined, Left, Refusal, RefusedError, refusal
from .addresses import country_of
from .feed import Audience, BorrowedSocket, Feed
from .limits import SEND_BUFFER_BYTES
from .rate import SLICE_BYTES, Meter

if TYPE_CHECKING:
    from .gateway import Gateway

log = logging.getLogger(__name__)

# Closing a socket with unread input resets it, which can destroy our last words.
_LINGER_S = 2
_ABOUT_THE_SEAT = Joined | Left | Refusal


class Connection(asyncio.Protocol):
    """What TCP and WebSocket share. A subclass finds the messages in the bytes."""

    transport: asyncio.Transport
    wire: Wire
    side: ServerSide
    address: str
    room: str

    def __init__(self, gateway: "Gateway") -> None:
        self.gateway = gateway
        self.number = 0
        self.feed: Feed | None = None  # while it is in a room
        self.seat: Joined | None = None
        self.last_refusal: Refusal | None = None
        self.backed_up = False
        self.frames_skipped = 0
        self.began_at = self.heard_at = self._backed_up_at = gateway.clock.now()
        self.round_trip_s = 0.0
        self._join: Join | None = None  # the one that won, or may yet win, a seat
        self._unanswered = False
        self._audience: Audience | None = None
        self._backlog = 0
        self._closing = False
        self._meter = Meter(gateway.limits, self.heard_at)

    def __str__(self) -> str:
        who = quote(self.seat.name) if self.seat else "a client"
        return f"{self.room[:32]}: {who} ({self.wire.name}, {self.address})"

    def describe(self) -> ConnectionInfo:
        now = self.gateway.clock.now()
        lag_s = max(self.round_trip_s, now - self._backed_up_at if self.backed_up else 0)
        return ConnectionInfo(
            id=f"{self.gateway.backplane.name}/{self.number}",
            address=self.address,
            protocol=self.wire.name,
            room=self.room[:32],
            name=self.seat.name if self.seat else None,
            open=not self._closing,
            age_s=round(now - self.began_at),
            lag_ms=round(lag_s * 1000),
            frames_skipped=self.frames_skipped,
            last_refusal=self.last_refusal,
        )

    def wrapper(self) -> Callable[[bytes | None], bytes]:
        """Frames a message for this kind of transport. It cannot see the connection."""
        raise NotImplementedError

    def _parse(self, data: bytes) -> None:
        raise NotImplementedError

    def keep_alive(self, now: float, every_s: float) -> None:
        """Called this often, for a transport that can prompt a silent client."""

    def _say_goodbye(self, code: str) -> None:
        """Whatever the transport sends before it closes."""

    # Coming and going

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = transport  # type: ignore[assignment]
        # So that `pause_writing` is called as soon as the kernel leaves one byte with us.
        self.transport.set_write_buffer_limits(high=0)
        own = transport.get_extra_info("socket")
        self.socket = BorrowedSocket(own.family, own.type, own.proto, own.fileno())
        self._set_option(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._set_option(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)

    def _enter(self, wire: Wire, room: str, address: str, options: Mapping[str, str]) -> None:
        self.wire, self.room, self.address = wire, room, address
        self.side = wire.server(
            self.gateway.room_config(room), self.gateway.limits.max_message_bytes
        )
        try:
            self.side.choose(options)
            self.gateway.admit(self)
        except RefusedError as error:
            return self.tell(error.refusal)
        self.write(self.wrapper()(self.side.greeting()))
        self._follow_broadcasts()
        for action in self.side.on_connect():
            self._dispatch(action)
        return None

    def close(self, reason: str, code: str = "") -> None:
        if self._closing:
            return
        self._exit(reason)
        if not self.transport.is_closing():
            self._say_goodbye(code)
            with suppress(OSError, RuntimeError):
                self.transport.write_eof()
            self.gateway.pending.enter(self.transport, _LINGER_S)

    def drop(self, reason: str) -> None:
        """For a client that would never hear a goodbye."""
        self._exit(reason)
        self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._exit("connection lost" if exc else "disconnected")
        self.gateway.pending.leave(self.transport)

    def _exit(self, reason: str) -> None:
        if self._closing:
            return
        self._closing = True
        if self._audience is not None:
            self._audience.remove(self)
        if self.last_refusal and self.last_refusal.code != "shutting_down":
            self.gateway.turned_away.append(self.describe())
        if self.feed:
            if self._join or self.seat:
                self.gateway.send(self, Disconnect())
            self.gateway.release(self)
            log.log(logging.INFO if self.seat else logging.DEBUG, "%s left: %s", self, reason)

    def _time_out(self, expected: str) -> None:
        silence_s = self.gateway.clock.now() - self.heard_at
        hint = f"Nothing came for {silence_s:.0f} seconds; {expected} was expected."
        self.tell(refusal("timed_out", hint))

    def _set_option(self, level: int, option: int, value: int) -> None:
        with suppress(OSError):  # the client may have gone already
            self.socket.setsockopt(level, option, value)

    # In

    def data_received(self, data: bytes, start: int = 0) -> None:
        end = start + SLICE_BYTES
        if start:
            self._count(message=False)
        if not self._closing:
            self._parse(data[start:end])
        if self.transport.is_closing():
            return
        if end < len(data) and not self._closing:
            self.transport.pause_reading()
            asyncio.get_running_loop().call_soon(self.data_received, data, end)
        elif start:
            self.transport.resume_reading()

    def _count(self, *, message: bool) -> None:
        now = self.gateway.clock.now()
        if message:
            self.heard_at = now
        if self.feed and (refused := self._meter.count(now, message=message)):
            self.tell(refused)

    def _receive(self, data: Data) -> None:
        for inbound in self.side.receive(data):
            self._count(message=True)
            if self._closing:
                return
            if not self._meter.over_limit or self._is_final(inbound):
                self._dispatch(inbound)
        if self.side.watching and self._audience is None:
            self._follow_broadcasts()

    def _is_final(self, inbound: Inbound) -> bool:
        return isinstance(inbound, Refusal) and self.side.closes_after(inbound)

    def _dispatch(self, inbound: Inbound) -> None:
        if log.isEnabledFor(logging.DEBUG):
            self._trace(inbound)
        if isinstance(inbound, Move):
            return self.gateway.send(self, inbound)
        match inbound:
            case Join():
                self._send_join(inbound)
            case Ping(id):
                self.tell(Pong(id))
            case Refusal():
                self.tell(inbound)
            case Hangup():
                self.close("logged out")
            case Leave():
                self.gateway.send(self, inbound)
        return None

    def _trace(self, inbound: Inbound) -> None:
        if isinstance(inbound, Join) and inbound.secret:
            inbound = replace(inbound, secret="***")
        log.debug("%s sent %.300r", self, inbound or "a message with no effect")

    def _send_join(self, join: Join) -> None:
        secret = hash_secret(join.name or "", join.secret) if join.secret else None
        join = replace(join, secret=secret, address=self.address, country=country_of(self.address))
        if not self.seat:
            self._join = join
        self._unanswered = True
        self.gateway.send(self, join)

    def rejoin(self) -> None:
        """Tell a room that has forgotten this connection what it had, or had asked for."""
        if self._join and (self.seat or self._unanswered):
            name = self.seat.name if self.seat else self._join.name
            self.gateway.send(self, replace(self._join, name=name, repeated=True))

    # Out

    def tell(self, message: Private) -> None:
        if self._closing:
            return
        if isinstance(message, _ABOUT_THE_SEAT) and not self._note_seat(message):
            return
        side = self.side
        self.write(self.wrapper()(side.send(message)))
        if not side.closes_after(message):
            if side.watching or self._audience is not None:
                self._follow_broadcasts()
        elif isinstance(message, Refusal):
            self.close(message.msg, message.code)
        else:
            self.close("the game is over")

    def _note_seat(self, message: Joined | Left | Refusal) -> bool:
        """False if it is no news to the client."""
        if isinstance(message, Refusal):
            self._note(message)
        elif isinstance(message, Left):
            log.info("%s gave up the seat", self)
            self.seat = None
        elif message == self.seat and self.side.room.game == "snake":
            return False  # the answer to a rejoin
        else:
            self.seat, self._unanswered = message, False
            log.info("%s joined", self)
        return True

    def _note(self, refused: Refusal) -> None:
        self.gateway.refusals[refused.code] += 1
        repeated = self.last_refusal and self.last_refusal.code == refused.code
        if not repeated and refused.code != "shutting_down":
            log.warning("%s was refused: %s. %s", self, refused.msg, refused.hint)
        self.last_refusal = refused
        if refused.code in JOIN_REFUSALS:
            self.seat, self._unanswered = None, False

    def write(self, data: bytes) -> None:
        """For what may not be skipped. It queues, up to a bound."""
        if not data or self.transport.is_closing():
            return None
        if self.backed_up:
            self._backlog += len(data)
            if self._backlog > self.gateway.limits.max_backlog_bytes:
                return self.drop("it stopped reading (max_backlog_bytes)")
        return self.transport.write(data)

    def pause_writing(self) -> None:
        self.backed_up, self._backed_up_at = True, self.gateway.clock.now()
        if self._audience is not None:
            self._audience.hold_back(self)

    def resume_writing(self) -> None:
        self.backed_up, self._backlog = False, 0
        asyncio.get_running_loop().call_soon(self._follow_broadcasts)

    def _follow_broadcasts(self) -> None:
        """Be in the audience exactly when the protocol says that the client is watching."""
        if self._closing or not self.feed:
            return
        if self.side.watching and self._audience is None:
            self._audience = self.feed.audience(self)
            self._audience.add(self)
        elif self._audience is not None and not self.side.watching:
            self._audience.remove(self)
            self._audience = None
        # A protocol without spectators may only be sent states that hold its own snake.
        if self._audience is not None and self.wire.has_spectators and (frame := self.feed.still):
            self._audience.catch_up(self, frame)
