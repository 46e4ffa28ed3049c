"""All of one process's connections, and what reaches them from the backplane.

The gateway *follows* a room for as long as it has a connection there. It passes its connections'
commands to the backplane, and delivers each bulletin that comes back: a notice to its connection,
and a frame to the room's `Feed`. A room may forget its connections, as when it is reopened or moves
to another process. The gateway then introduces itself and them again.
"""

import itertools
import logging
from collections import Counter, deque
from functools import partial
from ipaddress import ip_network
from typing import NamedTuple, Protocol

from ..backplane.interface import Backplane
from ..backplane.surveys import ConnectionInfo, GatewayReport, Survey
from ..clock import Clock, Timer
from ..protocols.wire import Private, Wire
from ..rooms.commands import Action, Command, Follow, Unfollow, Watched
from ..rooms.config import RoomConfig
from ..rooms.notices import RefusedError, refusal
from ..rooms.outputs import Closed, Frame, Notice, Reopened
from ..rooms.reading import default_room
from ..runtime.messages import Bulletin, Directory, News
from ..wording.quoting import quote
from ..wording.suggestions import suggest
from .feed import Feed, FrameCounts
from .limits import Limits
from .pending import PendingSockets
from .time_slices import TimeSlices

log = logging.getLogger(__name__)

# Closed connections that were refused something are remembered for the host, up to this many.
MAX_TURNED_AWAY = 100
_BLOCKED = "The host has blocked this address."
_CLOSED = "The host has closed this room."
# A room that is closed says so itself, after its result. If it has not done so after this long,
# nobody was running it, and the gateway says so instead.
LAST_WORD_S = 5
# Connections are numbered from 1. A command from this number is the gateway's own.
_GATEWAY_ITSELF = 0


class Member(Protocol):
    """A connection, as its gateway sees it."""

    number: int
    wire: Wire
    room: str
    address: str

    def tell(self, message: Private) -> None: ...

    def rejoin(self) -> None: ...

    def keep_alive(self, now: float, every_s: float) -> None: ...

    def describe(self) -> ConnectionInfo: ...


class _Followed(NamedTuple):
    """A room that has connections here."""

    generation: int
    feed: Feed
    members: dict[int, Member]

    def dismiss(self, reason: str) -> None:
        for member in list(self.members.values()):
            member.tell(refusal("room_closed", reason))


class Gateway:
    def __init__(self, backplane: Backplane, limits: Limits, clock: Clock) -> None:
        self.backplane = backplane
        self.limits = limits
        self.clock = clock
        self.trusted_proxies = [ip_network(proxy, strict=False) for proxy in limits.trusted_proxies]
        self.directory = Directory({})
        self.pending = PendingSockets(clock, limits.max_http_connections)
        self.http_parsing = TimeSlices()
        self.connections: dict[int, Member] = {}
        self.frames = FrameCounts()
        self.refusals: Counter[str] = Counter()
        self.turned_away: deque[ConnectionInfo] = deque(maxlen=MAX_TURNED_AWAY)
        self._followed: dict[str, _Followed] = {}
        self._per_address: Counter[str] = Counter()
        self._numbers = itertools.count(1)
        self._keep_alive_timer: Timer | None = None  # It runs while anyone is connected.

    def room_config(self, room: str) -> RoomConfig:
        """Return a room's config. An unknown room gets a stand-in, so that it can be refused."""
        return self.directory.rooms.get(room) or default_room("main")

    def admit(self, connection: Member) -> Feed:
        """Number a connection and return its room's feed, or raise RefusedError."""
        self._check_admission(connection)
        room = connection.room
        if room in self._followed and not self._is_open(room):
            # An earlier room of this name still has connections, which must not share the new feed.
            self._followed[room].dismiss(_CLOSED)

        connection.number = next(self._numbers)
        self.connections[connection.number] = connection
        self._per_address[connection.address] += 1
        if room not in self._followed:
            feed = Feed(self.frames, partial(self._report_watched, room))
            self._followed[room] = _Followed(self.directory.rooms[room].generation, feed, {})
        followed = self._followed[room]
        followed.members[connection.number] = connection

        if self.limits.keepalive_s and not self._keep_alive_timer:
            self._schedule_keep_alive()
        return followed.feed

    def introduce(self, connection: Member) -> None:
        """Follow the connection's room, if it is the first connection there.

        Call this once the client has been greeted, since the room may answer at once.
        """
        if len(self._followed[connection.room].members) == 1:
            self._follow(connection.room)

    def release(self, connection: Member) -> None:
        """Forget a connection, and stop following its room if it was the last one there."""
        del self.connections[connection.number]
        self._per_address[connection.address] -= 1
        if not self._per_address[connection.address]:
            del self._per_address[connection.address]
        members = self._followed[connection.room].members
        del members[connection.number]
        if not members:
            del self._followed[connection.room]
            self._send_as_gateway(connection.room, Unfollow())

    def stop(self) -> None:
        """Dismiss every connection. The rooms are told first, so that they blame no player."""
        for room in list(self._followed):
            self._send_as_gateway(room, Unfollow())
        for connection in list(self.connections.values()):
            self.dismiss(connection)

    def dismiss(self, connection: Member) -> None:
        connection.tell(refusal("shutting_down", "The server is stopping. Connect again soon."))

    def send(self, connection: Member, action: Action) -> None:
        sender = (self.backplane.name, connection.number)
        self.backplane.send(Command(connection.room, sender, action))

    def receive(self, news: News) -> None:
        """Deliver a bulletin, or adopt a new directory. A fault is logged, and never raised."""
        try:
            if isinstance(news, Bulletin):
                self._deliver(news)
            else:
                self._adopt_directory(news)
        except Exception:
            log.exception("a fault while delivering to clients")

    def follows(self, room: str) -> bool:
        return room in self._followed

    def reintroduce(self, room: str | None = None) -> None:
        """Tell a room, or every room, of this gateway and its connections' joins again."""
        for name, followed in list(self._followed.items()):
            if room is not None and name != room:
                continue
            if self._is_open(name):
                followed.feed.forget_frames()
                self._follow(name)
                for connection in list(followed.members.values()):
                    connection.rejoin()

    def answer(self, survey: Survey) -> GatewayReport:
        """Remove any of our connections that the survey names, and report on the rest."""
        for gateway, number in survey.kick:
            if gateway == self.backplane.name and number in self.connections:
                self.connections[number].tell(refusal("kicked", "The host removed you."))
        connections = self.connections.values()
        listing = []
        if survey.with_connections:
            listing = [connection.describe() for connection in connections]
            listing.extend(reversed(self.turned_away))
        by_protocol = Counter(connection.wire.name for connection in connections)
        return GatewayReport(
            connections=dict(by_protocol),
            frames_sent=self.frames.sent,
            frames_skipped=self.frames.skipped,
            refusals=dict(self.refusals),
            listing=listing,
        )

    def _schedule_keep_alive(self) -> None:
        self._keep_alive_timer = self.clock.call_later(self.limits.keepalive_s, self._keep_alive)

    def _keep_alive(self) -> None:
        if not self.connections:
            self._keep_alive_timer = None
            return
        now = self.clock.now()
        # The next call is scheduled first, so that a fault below cannot end the keep-alives.
        self._schedule_keep_alive()
        for connection in list(self.connections.values()):
            connection.keep_alive(now, self.limits.keepalive_s)

    def _adopt_directory(self, directory: Directory) -> None:
        """Take a new directory, and dismiss the connections that it blocks or leaves roomless."""
        self.directory = directory
        for connection in list(self.connections.values()):
            if connection.address in directory.blocked:
                connection.tell(refusal("blocked", _BLOCKED))
        for name, followed in self._followed.items():
            if not self._is_open(name):
                self.clock.call_later(LAST_WORD_S, partial(followed.dismiss, _CLOSED))

    def _is_open(self, room: str) -> bool:
        """Return whether the room that we follow is the one that has this name now."""
        config = self.directory.rooms.get(room)
        return config is not None and config.generation == self._followed[room].generation

    def _deliver(self, bulletin: Bulletin) -> None:
        for output in bulletin.outputs:
            if isinstance(output, Notice):
                gateway, number = output.to
                if gateway == self.backplane.name and number in self.connections:
                    self.connections[number].tell(output.message)
                continue
            # This is looked up each time, since a notice may close the room's last connection.
            followed = self._followed.get(bulletin.room)
            if followed is None:
                continue
            if isinstance(output, Frame):
                followed.feed.broadcast(output)
            elif isinstance(output, Reopened):
                self.reintroduce(bulletin.room)
            elif isinstance(output, Closed) and output.generation == followed.generation:
                followed.dismiss(output.reason)

    def _follow(self, room: str) -> None:
        by_anyone = self._followed[room].feed.watchers > 0
        self._send_as_gateway(room, Follow())
        self._report_watched(room, by_anyone)

    def _report_watched(self, room: str, by_anyone: bool) -> None:
        self._send_as_gateway(room, Watched(by_anyone))

    def _send_as_gateway(self, room: str, action: Action) -> None:
        sender = (self.backplane.name, _GATEWAY_ITSELF)
        self.backplane.send(Command(room, sender, action))

    def _check_admission(self, connection: Member) -> None:
        """Raise RefusedError if the connection may not enter its room."""
        rooms = self.directory.rooms
        limits = self.limits
        address = connection.address
        if address in self.directory.blocked:
            raise RefusedError("blocked", _BLOCKED)
        if connection.room not in rooms:
            advice = suggest(connection.room, rooms)
            raise RefusedError(
                "unknown_room", f"There is no room {quote(connection.room)}. {advice}"
            )
        if reason := connection.wire.unfit(rooms[connection.room]):
            raise RefusedError("bad_address", f"The room cannot be played this way: {reason}.")
        if len(self.connections) >= limits.max_connections:
            raise RefusedError(
                "too_many_connections",
                f"The server has {limits.max_connections} connections, its limit "
                "(max_connections). Connect again later.",
            )
        most_per_address = limits.max_connections_per_address  # 0 is no limit
        if most_per_address and self._per_address[address] >= most_per_address:
            raise RefusedError(
                "too_many_connections",
                f"{address} has {most_per_address} connections, its limit "
                "(max_connections_per_address). Close one first.",
            )
