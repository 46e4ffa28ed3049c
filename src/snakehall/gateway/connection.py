"""One client in one room: bytes in become commands, and notices become bytes out.

A subclass finds the messages in the bytes, and the protocol's `ServerSide` says what they mean.
Commands then go to the gateway, and the room's answers come back through `tell`. Broadcasts do not
pass through here: the connection only subscribes its `Writer` to the room's `Feed`.

A connection can end in three ways. `close` says goodbye first, `drop` does not, and
`connection_lost` is the client's doing. Each goes through `_exit`, which acts only once.
"""

import asyncio
import logging
from collections.abc import Mapping
from contextlib import suppress

from msgspec.structs import replace

from ..backplane.surveys import ConnectionInfo
from ..messages import Message
from ..protocols.wire import Data, Hangup, Inbound, Ping, Pong, Private, ServerSide, Wire
from ..rooms.commands import Disconnect, Join, Leave, Move, Rename
from ..rooms.notices import Joined, Left, Refusal, RefusedError, RenameAnswer, refusal
from ..wording.quoting import quote
from .feed import Subscription, Wrapper
from .gateway import Gateway
from .rate import SLICE_BYTES, Meter
from .seat_tracker import SeatTracker
from .writer import Writer

log = logging.getLogger(__name__)

# Closing a socket with unread input resets it, which can destroy our last words.
_LINGER_S = 2
_ABOUT_THE_SEAT = Joined | Left | Refusal
# A client chooses the name that it asks for, so only as much as a real room's is shown.
_LONGEST_ROOM_NAME = 32
# These refusals end a connection, but answer nothing that it asked for.
_DISMISSALS = frozenset({"room_closed", "shutting_down", "kicked", "blocked", "timed_out"})


class Connection(asyncio.Protocol):
    """The part of a connection that TCP and WebSocket share."""

    transport: asyncio.Transport
    wire: Wire
    side: ServerSide
    address: str
    room: str

    def __init__(self, gateway: Gateway) -> None:
        self.gateway = gateway
        self.number = 0  # The gateway gives it one when it is admitted.
        self.subscription: Subscription | None = None  # while it is in a room
        self.last_refusal: Refusal | None = None
        self.began_at = gateway.clock.now()
        self.heard_at = self.began_at
        self.round_trip_s = 0.0
        self._tracker = SeatTracker()
        self._meter = Meter(gateway.limits, self.heard_at)
        self._closing = False
        self._sitting_out = False

    @property
    def seat(self) -> Joined | None:
        return self._tracker.seat

    def __str__(self) -> str:
        who = quote(self.seat.name) if self.seat else "a client"
        return f"{self.room[:_LONGEST_ROOM_NAME]}: {who} ({self.wire.name}, {self.address})"

    def describe(self) -> ConnectionInfo:
        """Return this connection's row in the host's list of connections."""
        now = self.gateway.clock.now()
        lag_s = self.round_trip_s
        if self.writer.backed_up_at is not None:
            lag_s = max(lag_s, now - self.writer.backed_up_at)
        return ConnectionInfo(
            id=f"{self.gateway.backplane.name}/{self.number}",
            address=self.address,
            protocol=self.wire.name,
            room=self.room[:_LONGEST_ROOM_NAME],
            name=self.seat.name if self.seat else None,
            asked_for=None if self.seat else self._tracker.wished_name,
            open=not self._closing,
            age_s=round(now - self.began_at),
            lag_ms=round(lag_s * 1000),
            frames_skipped=self.writer.frames_skipped,
            last_refusal=self.last_refusal,
            watching=self._only_watches(),
            sitting_out=self._sitting_out,
        )

    def _only_watches(self) -> bool:
        was_admitted = self.number != 0
        if self.seat or not was_admitted:
            return False
        if self.last_refusal and self.last_refusal.code not in _DISMISSALS:
            return False
        return self.wire.has_spectators and self.side.watching

    def wrapper(self) -> Wrapper:
        """Return the function that frames a message for this transport.

        That function cannot see the connection, so that a broadcast is framed once for all.
        """
        raise NotImplementedError

    def _parse(self, data: bytes) -> None:
        """Find the messages in some bytes, and give each to `_receive`."""
        raise NotImplementedError

    def keep_alive(self, now: float, every_s: float) -> None:
        """Prompt a silent client, if the transport can. The gateway calls this every `every_s`."""

    def _say_goodbye(self, code: str) -> None:
        """Send whatever the transport sends before it closes. `code` is the refusal's, if any."""

    # Coming and going

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = transport  # type: ignore[assignment]
        self.writer = Writer(self.transport, self.gateway.limits.max_backlog_bytes)

    def _enter(self, wire: Wire, room: str, address: str, options: Mapping[str, str]) -> None:
        """Ask the gateway to admit this connection to a room, and greet or refuse the client."""
        self.wire = wire
        self.room = room
        self.address = address
        config = self.gateway.room_config(room)
        self.side = wire.server(config, self.gateway.limits.max_message_bytes)
        try:
            self.side.choose(options)
            feed = self.gateway.admit(self)
        except RefusedError as error:
            self.tell(error.refusal)
            return

        self.subscription = Subscription(feed, self.writer)
        wrap = self.wrapper()
        self.writer.write(wrap(self.side.greeting()))
        self._follow_broadcasts()
        self.gateway.introduce(self)
        for action in self.side.on_connect():
            self._dispatch(action)

    def close(self, reason: str, code: str = "") -> None:
        """Leave the room, say goodbye, and give the client a moment to read it."""
        if self._closing:
            return
        self._exit(reason)
        if not self.transport.is_closing():
            self._say_goodbye(code)
            with suppress(OSError, RuntimeError):
                self.transport.write_eof()
            self.gateway.pending.enter(self.transport, _LINGER_S)

    def drop(self, reason: str) -> None:
        """Leave the room and cut the connection, for a client that would never hear a goodbye."""
        self._exit(reason)
        self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        if self.writer.overflowed:
            self._exit("it stopped reading (max_backlog_bytes)")
        elif exc:
            self._exit("connection lost")
        else:
            self._exit("disconnected")
        self.gateway.pending.leave(self.transport)

    def _exit(self, reason: str) -> None:
        """Leave the room and the gateway. Only the first call does anything."""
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
            level = logging.INFO if self.seat else logging.DEBUG
            log.log(level, "%s left: %s", self, reason)

    def _time_out(self, expected: str) -> None:
        silence_s = self.gateway.clock.now() - self.heard_at
        hint = f"Nothing came for {silence_s:.0f} seconds; {expected} was expected."
        self.tell(refusal("timed_out", hint))

    # In

    def data_received(self, data: bytes, start: int = 0) -> None:
        """Parse the slice of the data that begins at `start`, and schedule the next.

        Reading is paused until the last slice is done, and the loop runs between slices.
        """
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
        """Count a message, or other work that the client has caused, against the rate limit."""
        now = self.gateway.clock.now()
        if message:
            self.heard_at = now
        if self.subscription:
            refused = self._meter.count(now, message=message)
            if refused:
                self.tell(refused)

    def _receive(self, data: Data) -> None:
        """Act on each message in the data. Over the rate limit, only a fatal mistake counts."""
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
        """Send a command on to the room, or answer it here."""
        if log.isEnabledFor(logging.DEBUG):
            self._trace(inbound)
        # Nearly every message is a move, and `isinstance` is quicker than a pattern.
        if isinstance(inbound, Move):
            if inbound.is_an_answer:
                self._sitting_out = False
            self.gateway.send(self, inbound)
            return
        match inbound:
            case Join():
                self.gateway.send(self, self._tracker.ask(inbound, self.address))
            case Rename():
                self.gateway.send(self, self._tracker.ask_to_rename(inbound))
            case Ping(id):
                self.tell(Pong(id))
            case Refusal():
                self.tell(inbound)
            case Hangup():
                self.close("logged out")
            case Leave():
                self.gateway.send(self, inbound)

    def _trace(self, inbound: Inbound) -> None:
        if isinstance(inbound, Join) and inbound.secret:
            inbound = replace(inbound, secret="***", ticket="")
        log.debug("%s sent %.300r", self, inbound or "a message with no effect")

    def rejoin(self) -> None:
        """Repeat the client's join, for a room that has forgotten this connection."""
        for action in self._tracker.repeat():
            self.gateway.send(self, action)

    # Out

    def tell(self, message: Private) -> None:
        """Send a message to this client alone, and close the connection if it is the last."""
        if self._closing:
            return
        if isinstance(message, _ABOUT_THE_SEAT):
            # Someone who watches can see that a rejoin has worked.
            if message == self.seat and self.side.watching:
                return
            self._note(message)
        elif isinstance(message, RenameAnswer):
            self._note_rename(message)
        elif isinstance(message, Message):
            self._note_play(message)
        side = self.side
        wrap = self.wrapper()
        self.writer.write(wrap(side.send(message)))
        if not side.closes_after(message):
            self._follow_broadcasts()
        elif isinstance(message, Refusal):
            self.close(message.msg, message.code)
        else:
            self.close("the game is over")

    def _note(self, message: Joined | Left | Refusal) -> None:
        """Log and remember what the client is being told about its seat."""
        if isinstance(message, Refusal):
            self._note_refusal(message)
        elif isinstance(message, Left):
            log.info("%s gave up the seat", self)
            self._sitting_out = False
        self._tracker.note(message)
        if isinstance(message, Joined):
            log.info("%s joined", self)

    def _note_rename(self, answer: RenameAnswer) -> None:
        if isinstance(answer.message, Refusal):
            self._note_refusal(answer.message)
        elif answer.message != self.seat:
            log.info("%s is now called %s", self, quote(answer.message.name))
        self._tracker.note_rename(answer)

    def _note_refusal(self, message: Refusal) -> None:
        self.gateway.refusals[message.code] += 1
        repeated = self.last_refusal and self.last_refusal.code == message.code
        if not repeated and message.code != "shutting_down":
            log.warning("%s was refused: %s. %s", self, message.msg, message.hint)
        self.last_refusal = message

    def _note_play(self, message: Message) -> None:
        """Remember what a message about the game asks of the client, or says of it."""
        if message.asks:
            self._meter.allow_one_more()
        is_silent = message.finds_player_silent()
        if is_silent is not None:
            self._sitting_out = is_silent

    def pause_writing(self) -> None:
        self.writer.backed_up_at = self.gateway.clock.now()
        if self.subscription:
            self.subscription.hold_back()

    def resume_writing(self) -> None:
        self.writer.drained()
        asyncio.get_running_loop().call_soon(self._follow_broadcasts)

    def _follow_broadcasts(self) -> None:
        """Subscribe to frames exactly while the protocol says that the client is watching."""
        subscription = self.subscription
        side = self.side
        if not subscription:
            return
        if not side.watching:
            if subscription.watching:
                subscription.look_away()
            return
        if not subscription.watching:
            subscription.watch(side.encoder, self.wrapper())
        # A protocol without spectators may only be sent states that hold its own snake.
        if self.wire.has_spectators:
            subscription.catch_up()
