"""Fan-out: one room's frames to this gateway's connections, encoded once per protocol."""

import math
from collections.abc import Callable

from ..protocols.wire import Encoder
from ..rooms.outputs import Frame
from .writer import BorrowedSocket, Writer

# Frames a message for one kind of transport.
Wrapper = Callable[[bytes | None], bytes]


class FrameCounts:
    """A gateway's running totals."""

    sent = 0
    skipped = 0


class Audience:
    """The connections of one room that get the same bytes."""

    def __init__(self, encoder: Encoder, wrap: Wrapper) -> None:
        self._encoder = encoder
        self._wrap = wrap
        # The fast path: these have been handed every frame, and the kernel took it all.
        self._in_step: dict[BorrowedSocket, Writer] = {}
        # These are new or were backed up. True if one has missed a frame.
        self._behind: dict[Writer, bool] = {}
        self._ping: Callable[[], bytes] | None = None

    def __len__(self) -> int:
        return len(self._in_step) + len(self._behind)

    def add(self, writer: Writer) -> None:
        self._behind[writer] = True

    def remove(self, writer: Writer) -> None:
        self._in_step.pop(writer.socket, None)
        self._behind.pop(writer, None)

    def hold_back(self, writer: Writer) -> None:
        if self._in_step.pop(writer.socket, None):
            self._behind[writer] = False

    def carry(self, writer: Writer, ping: Callable[[], bytes]) -> bool:
        """Send a ping to everyone along with the next frame, if that would reach this one.

        A ping that rides on a broadcast costs no system call, and its answers come together.
        """
        if writer.socket in self._in_step:
            self._ping = ping
        return writer.socket in self._in_step

    def catch_up(self, writer: Writer, frame: Frame) -> None:
        """Send a state that has been broadcast already, if the client missed it."""
        if self._behind.get(writer) and not writer.backed_up:
            self._behind[writer] = False
            writer.write(self._wrap(self._encoder.state(frame, None)))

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

        for writer, missed in behind:
            if writer.backed_up:
                self._behind[writer] = True
                writer.frames_skipped += 1
                frames.skipped += 1
                writer.write(events)
                continue
            if missed and whole is None:
                whole = events + wrap(encoder.state(frame, None)) + standings
            del self._behind[writer]
            self._in_step[writer.socket] = writer
            writer.write(whole if missed and whole else update)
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
    """One room's frames, as a gateway sees them."""

    def __init__(self, frames: FrameCounts, on_watched: Callable[[bool], None]) -> None:
        self.watchers = 0
        self._on_watched = on_watched
        self.latest: Frame | None = None
        self._frames = frames
        self._audiences: dict[Encoder, Audience] = {}

    @property
    def next_frame_s(self) -> float:
        return self.latest.next_s if self.latest else math.inf

    def audience(self, encoder: Encoder, wrap: Wrapper) -> Audience:
        if encoder not in self._audiences:
            self._audiences[encoder] = Audience(encoder, wrap)
        return self._audiences[encoder]

    def count_watcher(self, change: int) -> None:
        before, self.watchers = self.watchers, self.watchers + change
        if bool(before) != bool(self.watchers):
            self._on_watched(bool(self.watchers))

    def forget_frames(self) -> None:
        """The next frame goes out whole: the room may have changed in ways no delta can tell."""
        self.latest = None

    def broadcast(self, frame: Frame) -> None:
        previous, self.latest = self.latest, frame
        for audience in self._audiences.values():
            if audience:
                audience.broadcast(frame, previous, self._frames)


class Subscription:
    """One client's place in a feed. It is in an audience only while it is watching."""

    __slots__ = ("_audience", "_feed", "_writer", "watching")

    def __init__(self, feed: Feed, writer: Writer) -> None:
        self.watching = False
        self._feed = feed
        self._writer = writer

    def watch(self, encoder: Encoder, wrap: Wrapper) -> None:
        self.watching, self._audience = True, self._feed.audience(encoder, wrap)
        self._audience.add(self._writer)
        self._feed.count_watcher(1)

    def look_away(self) -> None:
        if self.watching:
            self.watching = False
            self._audience.remove(self._writer)
            self._feed.count_watcher(-1)

    def hold_back(self) -> None:
        if self.watching:
            self._audience.hold_back(self._writer)

    def catch_up(self) -> None:
        """With the latest frame, if the next one may be a long time coming."""
        if self.watching and self._feed.latest and self._feed.next_frame_s == math.inf:
            self._audience.catch_up(self._writer, self._feed.latest)

    def carry(self, ping: Callable[[], bytes], within_s: float) -> bool:
        """Whether a frame will take the ping along in time."""
        soon = self.watching and self._feed.next_frame_s < within_s
        return soon and self._audience.carry(self._writer, ping)
