"""One client in one room: bytes in become commands, and notices become bytes out."""

import asyncio
import logging
from collections.abc import Mapping
from contextlib import suppress

from msgspec.structs import replace

from ..backplane.surveys import ConnectionInfo
from ..messages import Message
from ..protocols.wire import Data, Hangup, Inbound, Ping, Pong, Private, ServerSide, Wire
from ..quoting import quote
from ..rooms.commands import Disconnect, Join, Leave, Move
from ..rooms.notices import Joined, Left, Refusal, RefusedError, refusal
from .feed import Subscription, Wrapper
from .gateway import Gateway
from .rate import SLICE_BYTES, Meter
from .seat_tracker import SeatTracker
from .writer import Writer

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

    def __init__(self, gateway: Gateway) -> None:
        self.gateway = gateway
        self.number = 0
        self.subscription: Subscription | None = None  # while it is in a room
        self.last_refusal: Refusal | None = None
        self.began_at = self.heard_at = gateway.clock.now()
        self.round_trip_s = 0.0
        self._tracker = SeatTracker()
        self._meter = Meter(gateway.limits, self.heard_at)
        self._closing = False

    @property
    def seat(self) -> Joined | None:
        return self._tracker.seat

    def __str__(self) -> str:
        who = quote(self.seat.name) if self.seat else "a client"
        return f"{self.room[:32]}: {who} ({self.wire.name}, {self.address})"

    def describe(self) -> ConnectionInfo:
        now = self.gateway.clock.now()
        backed_up_at = self.writer.backed_up_at
        lag_s = max(self.round_trip_s, 0 if backed_up_at is None else now - backed_up_at)
        return ConnectionInfo(
            id=f"{self.gateway.backplane.name}/{self.number}",
            address=self.address,
            protocol=self.wire.name,
            room=self.room[:32],
            name=self.seat.name if self.seat else None,
            open=not self._closing,
            age_s=round(now - self.began_at),
            lag_ms=round(lag_s * 1000),
            frames_skipped=self.writer.frames_skipped,
            last_refusal=self.last_refusal,
        )

    def wrapper(self) -> Wrapper:
        """It cannot see the connection, so that a broadcast is wrapped once for all."""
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
        self.writer = Writer(self.transport, self.gateway.limits.max_backlog_bytes)

    def _enter(self, wire: Wire, room: str, address: str, options: Mapping[str, str]) -> None:
        self.wire, self.room, self.address = wire, room, address
        self.side = wire.server(
            self.gateway.room_config(room), self.gateway.limits.max_message_bytes
        )
        try:
            self.side.choose(options)
            self.subscription = Subscription(self.gateway.admit(self), self.writer)
        except RefusedError as error:
            return self.tell(error.refusal)
        self.writer.write(self.wrapper()(self.side.greeting()))
        self._follow_broadcasts()
        self.gateway.introduce(self)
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
        if self.writer.overflowed:
            self._exit("it stopped reading (max_backlog_bytes)")
        self._exit("connection lost" if exc else "disconnected")
        self.gateway.pending.leave(self.transport)

    def _exit(self, reason: str) -> None:
        if self._closing:
            return
        self._closing = True
        if self.last_refusal and self.last_refusal.code != "shutting_down":
            self.gateway.turned_away.append(self.describe())
        if self.subscription:
            self.subscription.look_away()
            self.subscription = None
            if self._tracker.has_asked:
                self.gateway.send(self, Disconnect())
            self.gateway.release(self)
            log.log(logging.INFO if self.seat else logging.DEBUG, "%s left: %s", self, reason)

    def _time_out(self, expected: str) -> None:
        silence_s = self.gateway.clock.now() - self.heard_at
        hint = f"Nothing came for {silence_s:.0f} seconds; {expected} was expected."
        self.tell(refusal("timed_out", hint))

    # In

    def data_received(self, data: bytes, start: int = 0) -> None:
        end = start + SLICE_BYTES
        if start:
            self._count(message=False)
        if not self._closing:
            self._parse(bytes(data[start:end]))  # on Windows it may be a bytearray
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
        if self.subscription and (refused := self._meter.count(now, message=message)):
            self.tell(refused)

    def _receive(self, data: Data) -> None:
        for inbound in self.side.receive(data):
            self._count(message=True)
            if self._closing:
                return
            if not self._meter.over_limit or self._is_final(inbound):
                self._dispatch(inbound)
        if self.side.watching and self.subscription and not self.subscription.watching:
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
                self.gateway.send(self, self._tracker.ask(inbound, self.address))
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

    def rejoin(self) -> None:
        if join := self._tracker.repeat():
            self.gateway.send(self, join)

    # Out

    def tell(self, message: Private) -> None:
        if self._closing:
            return
        if isinstance(message, _ABOUT_THE_SEAT):
            # Someone who watches can see that a rejoin has worked.
            if message == self.seat and self.side.watching:
                return
            self._note(message)
        elif isinstance(message, Message) and message.asks:
            self._meter.allow_one_more()
        side = self.side
        self.writer.write(self.wrapper()(side.send(message)))
        if not side.closes_after(message):
            self._follow_broadcasts()
        elif isinstance(message, Refusal):
            self.close(message.msg, message.code)
        else:
            self.close("the game is over")

    def _note(self, message: Joined | Left | Refusal) -> None:
        if isinstance(message, Refusal):
            self.gateway.refusals[message.code] += 1
            repeated = self.last_refusal and self.last_refusal.code == message.code
            if not repeated and message.code != "shutting_down":
                log.warning("%s was refused: %s. %s", self, message.msg, message.hint)
            self.last_refusal = message
        elif isinstance(message, Left):
            log.info("%s gave up the seat", self)
        self._tracker.note(message)
        if isinstance(message, Joined):
            log.info("%s joined", self)

    def pause_writing(self) -> None:
        self.writer.backed_up_at = self.gateway.clock.now()
        if self.subscription:
            self.subscription.hold_back()

    def resume_writing(self) -> None:
        self.writer.drained()
        asyncio.get_running_loop().call_soon(self._follow_broadcasts)

    def _follow_broadcasts(self) -> None:
        """Get frames exactly when the protocol says that the client is watching."""
        subscription, side = self.subscription, self.side
        if not subscription or not (side.watching or subscription.watching):
            return
        if not side.watching:
            subscription.look_away()
        elif not subscription.watching:
            subscription.watch(side.encoder, self.wrapper())
        # A protocol without spectators may only be sent states that hold its own snake.
        if self.wire.has_spectators:
            subscription.catch_up()
