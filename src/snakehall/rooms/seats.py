"""Who sits where. A name is a seat, and a seat outlives its connection for a while."""

import heapq
import math
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import astuple

from ..quoting import quote
from .checkpoints import SavedSeat
from .commands import ConnectionId, Join
from .config import Rules
from .locks import GUESS_WINDOW_S, MAX_GUESSES, Guesses, make_lock, opens
from .names import check_name, name_key
from .notices import Joined, RefusedError, refusal
from .outputs import Notice


class Seat(Struct, eq=False):
    id: int
    name: str
    lock: bytes | None = None
    crowns: int = 0
    country: str | None = None
    # The rest belongs to the present connection, and is not saved.
    join: Join = Join()
    connection: ConnectionId | None = None
    taken_at: float = 0
    played_s: float = 0

    def save(self) -> SavedSeat:
        return SavedSeat(self.id, self.name, self.lock, self.crowns, self.country)


class Seats:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.by_id: dict[int, Seat] = {}
        self.by_connection: dict[ConnectionId, Seat] = {}
        self.bots: dict[int, Seat] = {}  # those of `by_connection` that are house bots, by id
        self.changes = 0  # grows whenever a seat is made or ends
        self.guests = 0  # how many names have been generated
        self._by_key: dict[str, Seat] = {}
        self._held: dict[int, float] = {}  # id -> expiry, soonest first
        self._free_ids: list[int] = []  # a heap of the gaps below the highest id
        self._guesses = Guesses()

    @property
    def playing(self) -> int:
        return len(self.by_id) - len(self._held)

    def is_held(self, seat: Seat) -> bool:
        return seat.id in self._held

    def held_names(self) -> list[str]:
        return [self.by_id[id].name for id in self._held]

    def named(self, name: str) -> Seat | None:
        return self._by_key.get(name_key(name))

    def of(self, connection: ConnectionId) -> Seat:
        if seat := self.by_connection.get(connection):
            return seat
        raise RefusedError(
            "not_joined", "This connection is only watching: a join must come first."
        )

    def at_gateway(self, gateway: str) -> list[Seat]:
        return [seat for (at, _), seat in self.by_connection.items() if at == gateway]

    def find(self, connection: ConnectionId, join: Join, now: float) -> Seat:
        """The seat that this join may have: one that exists, or a new one. Nothing is taken yet."""
        if seat := self.by_connection.get(connection):
            raise RefusedError(
                "already_joined",
                f"A second join came, but this connection already plays as {quote(seat.name)}. "
                "Each player needs a connection of their own.",
            )
        self.expire(now)
        name = self._generate_name(join.bot or "guest") if join.name is None else join.name
        check_name(name)
        if seat := self.named(name):
            self._check_claim(seat, join, now)
        if (seat is None or self.is_held(seat)) and self.playing >= self._rules.max_players:
            raise RefusedError(
                "at_capacity",
                f"All {self._rules.max_players} seats in this room are taken (max_players). "
                "Join again when someone has left.",
            )
        lowest_free = self._free_ids[0] if self._free_ids else len(self.by_id)
        return seat or Seat(lowest_free, name, make_lock(join.secret) if join.secret else None)

    def take(self, seat: Seat, connection: ConnectionId, join: Join, now: float) -> list[Notice]:
        """Give the seat from `find` to the connection, and dismiss whoever had it."""
        notices = []
        if seat.connection:
            hint = f"Another connection has joined as {quote(seat.name)} with this seat's secret."
            notices.append(Notice(seat.connection, refusal("replaced", hint)))
            del self.by_connection[seat.connection]
        if seat.id not in self.by_id:
            self.changes += 1
            if self._free_ids:
                heapq.heappop(self._free_ids)
        self._held.pop(seat.id, None)
        seat.name, seat.country = join.name or seat.name, join.country
        seat.join, seat.connection, seat.taken_at = join, connection, now
        self.by_id[seat.id] = self.by_connection[connection] = seat
        self._by_key[name_key(seat.name)] = seat
        if join.bot:
            self.bots[seat.id] = seat
            return []
        return [*notices, Notice(connection, Joined(seat.id, seat.name))]

    def hold(self, seat: Seat, now: float) -> None:
        if seat.join.anonymous:
            return self.release(seat)
        self._unplug(seat)
        seat.played_s += now - seat.taken_at
        self._held[seat.id] = now + self._rules.disconnect_timeout_s
        if len(self._held) > self._rules.max_held_seats:
            # Someone joining under endless new names only pushes out their own seats.
            held = (self.by_id[id] for id in self._held)
            self.release(min(held, key=lambda other: (other.crowns, other.played_s)))
        return None

    def release(self, seat: Seat) -> None:
        self._unplug(seat)
        self._held.pop(seat.id, None)
        del self.by_id[seat.id], self._by_key[name_key(seat.name)]
        self.changes += 1
        heapq.heappush(self._free_ids, seat.id)

    def expire(self, now: float) -> None:
        while self._held:
            id, expiry = next(iter(self._held.items()))
            if now < expiry:
                break
            self.release(self.by_id[id])

    def restore(self, saved: Iterable[SavedSeat], guests: int, now: float) -> None:
        """Every seat is held afresh, and ahead of any newcomer's if there are too many."""
        self.guests = guests
        for seat in (Seat(*astuple(each)) for each in saved):
            seat.played_s = math.inf
            self.by_id[seat.id] = self._by_key[name_key(seat.name)] = seat
            self._held[seat.id] = now + self._rules.disconnect_timeout_s
        self._free_ids = [id for id in range(max(self.by_id, default=0)) if id not in self.by_id]

    def _unplug(self, seat: Seat) -> None:
        if seat.connection:
            del self.by_connection[seat.connection]
            self.bots.pop(seat.id, None)
            seat.connection = None

    def _generate_name(self, prefix: str) -> str:
        self.guests += 1
        while self.named(f"{prefix}-{self.guests}"):
            self.guests += 1
        return f"{prefix}-{self.guests}"

    def _check_claim(self, seat: Seat, join: Join, now: float) -> None:
        name = quote(seat.name)
        if seat.lock and join.secret:
            if self._guesses.exhausted(seat.id, join.address, now):
                raise RefusedError(
                    "too_many_guesses",
                    f"{MAX_GUESSES} wrong secrets came for {name} within {GUESS_WINDOW_S} seconds. "
                    "Wait that long, or pick another name.",
                )
            if opens(seat.lock, join.secret):
                return
            self._guesses.count(seat.id, join.address, now)
        if not self.is_held(seat):
            raise RefusedError("name_taken", f"{name} is playing right now. Pick another name.")
        if seat.lock:
            raise RefusedError(
                "wrong_secret",
                f"The seat {name} is held for whoever made it, and this join "
                f"{'has another secret' if join.secret else 'has no secret'}. "
                "Send the one that it was made with, or pick another name.",
            )
