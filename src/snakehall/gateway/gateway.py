"""All of one process's connections, and what reaches them from the backplane."""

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
from ..quoting import quote
from ..rooms.commands import Action, Command, Follow, Unfollow, Watched
from ..rooms.config import RoomConfig
from ..rooms.notices import RefusedError, refusal
from ..rooms.outputs import Closed, Frame, Notice, Reopened
from ..rooms.reading import default_room
from ..runtime.messages import Bulletin, Directory, News
from ..suggestions import suggest
from .feed import Feed, FrameCounts
from .limits import Limits
from .pending import PendingSockets
from .time_slices import TimeSlices

log = logging.getLogger(__name__)

# Closed connections that were refused something are remembered for the host, up to this many.
MAX_TURNED_AWAY = 100
_BLOCKED = "The host has blocked this address."
_CLOSED = "The host has closed this room."
# A room that is closed says so itself, after its result. This is for one that nobody was running.
LAST_WORD_S = 5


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
        self._next_round: Timer | None = None  # of keep-alives, while anyone is connected

    def room_config(self, room: str) -> RoomConfig:
        """A stand-in for a room that does not exist lets a protocol say so."""
        return self.directory.rooms.get(room) or default_room("main")

    def admit(self, connection: Member) -> Feed:
        self._check(connection)
        room = connection.room
        if room in self._followed and not self._is_open(room):
            self._followed[room].dismiss(_CLOSED)
        connection.number = next(self._numbers)
        self.connections[connection.number] = connection
        self._per_address[connection.address] += 1
        if room not in self._followed:
            generation = self.directory.rooms[room].generation
            feed = Feed(
                self.frames, lambda by_anyone: self._send_as_gateway(room, Watched(by_anyone))
            )
            self._followed[room] = _Followed(generation, feed, {})
        self._followed[room].members[connection.number] = connection
        if self.limits.keepalive_s and not self._next_round:
            self._next_round = self.clock.call_later(self.limits.keepalive_s, self._keep_alive)
        return self._followed[room].feed

    def introduce(self, connection: Member) -> None:
        """Once it has been greeted, since the room may answer at once."""
        if len(self._followed[connection.room].members) == 1:
            self._follow(connection.room)

    def release(self, connection: Member) -> None:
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
        """The rooms hear first that the gateway is going, so that they blame no player for it."""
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
        try:
            if isinstance(news, Bulletin):
                self._deliver(news)
            else:
                self._follow_directory(news)
        except Exception:
            log.exception("a fault while delivering to clients")

    def follows(self, room: str) -> bool:
        return room in self._followed

    def reintroduce(self, room: str | None = None) -> None:
        for name, followed in list(self._followed.items()):
            if room in (None, name) and self._is_open(name):
                followed.feed.forget_frames()
                self._follow(name)
                for connection in list(followed.members.values()):
                    connection.rejoin()

    def answer(self, survey: Survey) -> GatewayReport:
        for gateway, number in survey.kick:
            if gateway == self.backplane.name and number in self.connections:
                self.connections[number].tell(refusal("kicked", "The host has removed you."))
        connections = self.connections.values()
        listing = []
        if survey.with_connections:
            listing = [*(c.describe() for c in connections), *reversed(self.turned_away)]
        return GatewayReport(
            connections=dict(Counter(connection.wire.name for connection in connections)),
            frames_sent=self.frames.sent,
            frames_skipped=self.frames.skipped,
            refusals=dict(self.refusals),
            listing=listing,
        )

    def _keep_alive(self) -> None:
        now, every_s = self.clock.now(), self.limits.keepalive_s
        # First, so that a fault cannot end the rounds.
        self._next_round = (
            self.clock.call_later(every_s, self._keep_alive) if self.connections else None
        )
        for connection in list(self.connections.values()):
            connection.keep_alive(now, every_s)

    def _follow_directory(self, directory: Directory) -> None:
        self.directory = directory
        for connection in list(self.connections.values()):
            if connection.address in directory.blocked:
                connection.tell(refusal("blocked", _BLOCKED))
        for name, followed in self._followed.items():
            if not self._is_open(name):
                self.clock.call_later(LAST_WORD_S, partial(followed.dismiss, _CLOSED))

    def _is_open(self, room: str) -> bool:
        """Whether the room that we follow is the one that has this name now."""
        config = self.directory.rooms.get(room)
        return config is not None and config.generation == self._followed[room].generation

    def _deliver(self, bulletin: Bulletin) -> None:
        for output in bulletin.outputs:
            if isinstance(output, Notice):
                gateway, number = output.to
                if gateway == self.backplane.name and number in self.connections:
                    self.connections[number].tell(output.message)
            elif followed := self._followed.get(bulletin.room):
                if isinstance(output, Frame):
                    followed.feed.broadcast(output)
                elif isinstance(output, Reopened):
                    self.reintroduce(bulletin.room)
                elif isinstance(output, Closed) and output.generation == followed.generation:
                    followed.dismiss(output.reason)

    def _follow(self, room: str) -> None:
        watched = Watched(bool(self._followed[room].feed.watchers))
        self._send_as_gateway(room, Follow())
        self._send_as_gateway(room, watched)

    def _send_as_gateway(self, room: str, action: Action) -> None:
        self.backplane.send(Command(room, (self.backplane.name, 0), action))

    def _check(self, connection: Member) -> None:
        rooms, limits, address = self.directory.rooms, self.limits, connection.address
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
        if 0 < limits.max_connections_per_address <= self._per_address[address]:
            raise RefusedError(
                "too_many_connections",
                f"{address} has {limits.max_connections_per_address} connections, its limit "
                "(max_connections_per_address). Close one first.",
            )
