"""Fan-out: one room's frames to this gateway's connections, encoded once per protocol."""

import math
import socket
from collections.abc import Callable
from typing import TYPE_CHECKING

from ..protocols.wire import Encoder
from ..rooms.frames import Frame
from ..rooms.snake.frames import State

if TYPE_CHECKING:
    from .connection import Connection


class FrameCounts:
    """A gateway's running totals."""

    sent = 0
    skipped = 0


class BorrowedSocket(socket.socket):
    """A transport's socket, to send on directly. It stays open until `connection_lost` is over."""

    __slots__ = ()

    def __del__(self) -> None:
        self.detach()


class Audience:
    """The connections of one room that get the same bytes."""

    def __init__(self, encoder: Encoder, wrap: Callable[[bytes | None], bytes]) -> None:
        self._encoder = encoder
        self._wrap = wrap
        # The fast path: these have been handed every frame, and the kernel took it all.
        self._in_step: dict[BorrowedSocket, Connection] = {}
        # These are new or were backed up. True if one has missed a frame.
        self._behind: dict[Connection, bool] = {}
        self._ping: Callable[[], bytes] | None = None

    def __len__(self) -> int:
        return len(self._in_step) + len(self._behind)

    def add(self, connection: "Connection") -> None:
        self._behind[connection] = True

    def remove(self, connection: "Connection") -> None:
        self._in_step.pop(connection.socket, None)
        self._behind.pop(connection, None)

    def hold_back(self, connection: "Connection") -> None:
        if self._in_step.pop(connection.socket, None):
            self._behind[connection] = False

    def carry(self, connection: "Connection", ping: Callable[[], bytes]) -> bool:
        """Send a ping to everyone along with the next frame, if that would reach this one.

        A ping that rides on a broadcast costs no system call, and its answers come together.
        """
        if connection.socket in self._in_step:
            self._ping = ping
        return connection.socket in self._in_step

    def catch_up(self, connection: "Connection", frame: Frame) -> None:
        """Send a state that has been broadcast already, if the connection missed it."""
        if self._behind.get(connection) and not connection.backed_up:
            self._behind[connection] = False
            connection.write(self._wrap(self._encoder.state(frame, None)))

    def broadcast(self, frame: Frame, previous: Frame | None, frames: FrameCounts) -> None:
        encoder, wrap = self._encoder, self._wrap
        events = b"".join(wrap(encoder.event(event)) for event in frame.events)
        standings = wrap(encoder.event(frame.leaderboard)) if frame.leaderboard else b""
        update = events + wrap(encoder.state(frame, previous)) + standings
        whole = None

        behind = list(self._behind.items())
        ping, self._ping = self._ping() if self._ping else b"", None
        if update or ping:
            frames.sent += len(self._in_step)
            self._send_to_those_in_step(update + ping)

        for connection, missed in behind:
            if connection.backed_up:
                self._behind[connection] = True
                connection.frames_skipped += 1
                frames.skipped += 1
                connection.write(events)
                continue
            if missed and whole is None:
                whole = events + wrap(encoder.state(frame, None)) + standings
            del self._behind[connection]
            self._in_step[connection.socket] = connection
            connection.write(whole if missed and whole else update)
            frames.sent += 1

    def _send_to_those_in_step(self, data: bytes) -> None:
        """The server's hot loop. Their transports hold nothing, so it can go around them."""
        size, short = len(data), []
        for client in self._in_step:
            try:
                if (sent := client.send(data)) < size:
                    short.append((client, sent))
            except OSError:
                short.append((client, 0))
        # A transport keeps the rest, or finds out what is wrong.
        for client, sent in short:
            self._in_step[client].write(data[sent:])


class Feed:
    """One room, as a gateway sees it."""

    def __init__(self, frames: FrameCounts) -> None:
        self.members: set[Connection] = set()
        self._frames = frames
        self._audiences: dict[Encoder, Audience] = {}
        self._latest: Frame | None = None

    def audience(self, connection: "Connection") -> Audience:
        encoder = connection.side.encoder
        if encoder not in self._audiences:
            self._audiences[encoder] = Audience(encoder, connection.wrapper())
        return self._audiences[encoder]

    @property
    def still(self) -> Frame | None:
        """The latest frame, if the next one may be a long time coming."""
        return self._latest if self.next_frame_s == math.inf else None

    @property
    def next_frame_s(self) -> float:
        """How soon the next frame is sure to come."""
        state = self._latest and self._latest.state
        if isinstance(state, State) and not state.status.paused:
            return state.status.tick_ms / 1000
        return math.inf

    def forget_frames(self) -> None:
        """The next frame goes out whole: the room may have changed in ways no delta can tell."""
        self._latest = None

    def broadcast(self, frame: Frame) -> None:
        previous, self._latest = self._latest, frame
        for audience in self._audiences.values():
            if audience:
                audience.broadcast(frame, previous, self._frames)
