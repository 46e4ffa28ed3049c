"""Fan-out: one room's frames go to this gateway's connections, encoded once per protocol.

A room's `Feed` has an `Audience` for each encoder in use. An audience keeps its clients in two
groups. Those that are *in step* have had every frame, so they all get the same bytes, straight to
their sockets. Those that are *behind* are new, or have been backed up. While one is backed up it is
sent events but no states. Once it has drained it gets a whole state, and is in step again.
"""

import math
from collections.abc import Callable

from ..protocols.wire import Encoder
from ..rooms.outputs import Frame
from .writer import BorrowedSocket, Writer

# A wrapper frames a message for one kind of transport. It turns None into no bytes.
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
        # These are new or were backed up. The value says whether one has missed a frame.
        self._behind: dict[Writer, bool] = {}
        # This makes the ping that goes out with the next frame, if one is wanted.
        self._make_ping: Callable[[], bytes] | None = None

    def __len__(self) -> int:
        return len(self._in_step) + len(self._behind)

    def add(self, writer: Writer) -> None:
        self._behind[writer] = True

    def remove(self, writer: Writer) -> None:
        self._in_step.pop(writer.socket, None)
        self._behind.pop(writer, None)

    def hold_back(self, writer: Writer) -> None:
        """Take a client that has become backed up off the fast path."""
        if self._in_step.pop(writer.socket, None):
            self._behind[writer] = False

    def carry(self, writer: Writer, make_ping: Callable[[], bytes]) -> bool:
        """Ping everyone along with the next frame, and return True, if that would reach `writer`.

        A ping that rides on a broadcast costs no system call, and its answers come together.
        """
        if writer.socket not in self._in_step:
            return False
        self._make_ping = make_ping
        return True

    def catch_up(self, writer: Writer, frame: Frame) -> None:
        """Send a state that has been broadcast already, if the client missed it."""
        if self._behind.get(writer) and not writer.backed_up:
            self._behind[writer] = False
            writer.write(self._whole_state(frame))

    def broadcast(self, frame: Frame, previous: Frame | None, frames: FrameCounts) -> None:
        """Encode a frame once, and send it to every client that can take it."""
        encoder = self._encoder
        wrap = self._wrap
        events = b""
        if frame.events:
            events = b"".join([wrap(encoder.event(event)) for event in frame.events])
        standings = wrap(encoder.event(frame.leaderboard)) if frame.leaderboard else b""
        update = events + wrap(encoder.state(frame, previous)) + standings

        ping = b""
        if self._make_ping:
            ping = self._make_ping()
            self._make_ping = None

        # This is copied first, since a client that falls behind on this frame has been sent it.
        behind = list(self._behind.items())
        if update or ping:
            frames.sent += len(self._in_step)
            self._send_to_those_in_step(update + ping)

        whole = None  # the update with a whole state, which is encoded only if someone needs it
        for writer, missed in behind:
            if writer.backed_up:
                self._behind[writer] = True
                writer.frames_skipped += 1
                frames.skipped += 1
                writer.write(events)
                continue
            del self._behind[writer]
            self._in_step[writer.socket] = writer
            if missed:
                if whole is None:
                    whole = events + self._whole_state(frame) + standings
                writer.write(whole)
            else:
                writer.write(update)
            frames.sent += 1

    def _whole_state(self, frame: Frame) -> bytes:
        recap = frame.recap if self._encoder.takes_recaps else ()
        messages = [*map(self._encoder.event, recap), self._encoder.state(frame, None)]
        return b"".join(map(self._wrap, messages))

    def _send_to_those_in_step(self, data: bytes) -> None:
        """Send straight to each socket. This is the server's hot loop.

        These clients' transports hold no bytes, so going around them cannot change the order.
        """
        size = len(data)
        unfinished = []
        for client in self._in_step:
            try:
                sent = client.send(data)
                if sent < size:
                    unfinished.append((client, sent))
            except OSError:
                unfinished.append((client, 0))
        # A transport keeps the rest, or finds out what is wrong.
        for client, sent in unfinished:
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
        """Add `change` to the watchers, and report when the first comes or the last goes."""
        was_watched = self.watchers > 0
        self.watchers += change
        is_watched = self.watchers > 0
        if is_watched != was_watched:
            self._on_watched(is_watched)

    def forget_frames(self) -> None:
        """Make the next frame go out whole: the room may have changed in ways no delta can tell."""
        self.latest = None

    def broadcast(self, frame: Frame) -> None:
        previous = self.latest
        self.latest = frame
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
        self.watching = True
        self._audience = self._feed.audience(encoder, wrap)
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
        """Send the latest frame now, if the next one may be a long time coming."""
        if self.watching and self._feed.latest and self._feed.next_frame_s == math.inf:
            self._audience.catch_up(self._writer, self._feed.latest)

    def carry(self, make_ping: Callable[[], bytes], within_s: float) -> bool:
        """Ask the next frame to take a ping along, and return whether it will do so in time."""
        if not self.watching or self._feed.next_frame_s >= within_s:
            return False
        return self._audience.carry(self._writer, make_ping)
