"""Who sits where. A name is a seat, and a seat outlives its connection for a while."""

import heapq

from msgspec import Struct
from msgspec.structs import astuple, replace

from ..names import name_key
from ..quoting import quote
from .checkpoints import Checkpoint, SavedSeat
from .commands import ConnectionId, Join
from .config import Rules
from .forgetting import least_deserving
from .locks import GUESS_WINDOW_S, MAX_GUESSES, Guesses, make_lock, opens
from .names import check_name
from .notices import Joined, RefusedError, refusal
from .outputs import Notice

MAX_KEPT_NAMES = 1000
_RESTORED = Join()  # stands for the join of a seat that has had none since the room reopened
_SAVED_FIELDS = len(SavedSeat.__struct_fields__)


class Seat(Struct, eq=False):
    id: int
    name: str
    lock: bytes | None = None
    crowns: int = 0
    country: str | None = None
    keep: bool = False
    won: int = 0  # crowns, whatever rounds have zeroed them
    played_s: float = 0
    address: str = ""
    # The rest belongs to the present connection, and is not saved.
    join: Join = Join()
    connection: ConnectionId | None = None
    taken_at: float = 0

    def save(self) -> SavedSeat:
        return SavedSeat(*astuple(self)[:_SAVED_FIELDS])


class KeptNames:
    """Names that wait for their owners after their seats have ended."""

    def __init__(self) -> None:
        self._by_key: dict[str, SavedSeat] = {}

    def all(self) -> list[SavedSeat]:
        return list(self._by_key.values())

    def get(self, name: str) -> SavedSeat | None:
        return self._by_key.get(name_key(name))

    def add(self, seat: SavedSeat) -> None:
        self._by_key[name_key(seat.name)] = seat
        if len(self._by_key) > MAX_KEPT_NAMES:
            self.remove(least_deserving(self.all(), lambda each: (each.won, each.played_s)).name)

    def remove(self, name: str) -> SavedSeat | None:
        return self._by_key.pop(name_key(name), None)

    def zero_crowns(self) -> None:
        self._by_key = {key: replace(seat, crowns=0) for key, seat in self._by_key.items()}


class Seats:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.by_id: dict[int, Seat] = {}
        self.by_connection: dict[ConnectionId, Seat] = {}
        self.bots: dict[int, Seat] = {}  # those of `by_connection` that are house bots, by id
        self.locked: dict[int, Seat] = {}  # those of `by_id` that have a secret
        self.kept = KeptNames()
        self.removed: frozenset[str] = frozenset()  # the keys of names that the host refuses
        self.keeps_every_secret = False  # or only the names that asked, once they have won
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
        name = self._generate_name(join.bot or "guest") if join.name is None else join.name
        self.check_claim(name, join, now)
        seat = self.named(name)
        if (seat is None or self.is_held(seat)) and self.playing >= self._rules.max_players:
            raise RefusedError(
                "at_capacity",
                f"All {self._rules.max_players} seats in this room are taken. "
                "Join again when someone has left.",
            )
        if seat:
            return seat
        lowest_free = self._free_ids[0] if self._free_ids else len(self.by_id)
        if kept := self.kept.get(name):
            return Seat(lowest_free, *astuple(kept)[1:])
        return Seat(lowest_free, name, make_lock(join.secret) if join.secret else None)

    def check_claim(self, name: str, join: Join, now: float) -> None:
        """Raises RefusedError unless the name is good, and is free or this join's own."""
        self.expire(now)
        check_name(name)
        if name_key(name) in self.removed:
            raise RefusedError("invalid_name", "The host has removed this name. Pick another.")
        owner = self.named(name) or self.kept.get(name)
        if owner is None or self._unlocks(owner, join, now):
            return
        if isinstance(owner, Seat) and not self.is_held(owner):
            raise RefusedError(
                "name_taken", f"{quote(owner.name)} is playing right now. Pick another name."
            )
        if owner.lock:
            raise RefusedError(
                "wrong_secret",
                f"The seat {quote(owner.name)} is held for whoever made it, and this join "
                f"{'has another secret' if join.secret else 'has no secret'}. "
                "Send the one that it was made with, pick another name, or ask the host to "
                "release it.",
            )

    def take(self, seat: Seat, connection: ConnectionId, join: Join, now: float) -> list[Notice]:
        """Give the seat from `find` to the connection, and dismiss whoever had it."""
        notices = []
        if seat.connection:
            hint = f"Another connection has joined as {quote(seat.name)} with this seat's secret."
            notices.append(Notice(seat.connection, refusal("replaced", hint)))
            self._unplug(seat, now)
        if seat.id not in self.by_id:
            self.changes += 1
            self.kept.remove(seat.name)
            if self._free_ids:
                heapq.heappop(self._free_ids)
        self._held.pop(seat.id, None)
        seat.name, seat.country, seat.address = join.name or seat.name, join.country, join.address
        seat.keep |= join.keep and seat.lock is not None
        seat.join, seat.connection, seat.taken_at = join, connection, now
        self.by_connection[connection] = seat
        self._list(seat)
        if join.bot:
            self.bots[seat.id] = seat
            return []
        return [*notices, Notice(connection, Joined(seat.id, seat.name))]

    def reserve(self, seat: Seat, now: float) -> None:
        """It has no connection, but counts as playing, and never expires until it is held."""
        self._unplug(seat, now)
        self._held.pop(seat.id, None)

    def hold(self, seat: Seat, now: float) -> None:
        self._unplug(seat, now)
        if seat.join.anonymous:
            return self.release(seat)
        self._held[seat.id] = now + self._rules.disconnect_timeout_s
        if len(self._held) > self._rules.max_held_seats:
            # Someone joining under endless new names only pushes out their own seats.
            held = (self.by_id[id] for id in self._held)
            self._end(min(held, key=lambda s: (s.crowns, s.join is _RESTORED, s.played_s)))
        return None

    def release(self, seat: Seat) -> None:
        self._unplug(seat, seat.taken_at)
        self._held.pop(seat.id, None)
        self.locked.pop(seat.id, None)
        del self.by_id[seat.id], self._by_key[name_key(seat.name)]
        self.changes += 1
        heapq.heappush(self._free_ids, seat.id)

    def expire(self, now: float) -> None:
        while self._held:
            id, expiry = next(iter(self._held.items()))
            if now < expiry:
                break
            self._end(self.by_id[id])

    def zero_crowns(self) -> None:
        self.kept.zero_crowns()
        for seat in self.by_id.values():
            seat.crowns = 0

    def restore(self, saved: Checkpoint, now: float) -> None:
        """Every seat is held afresh, and ahead of any newcomer's if there are too many."""
        self.guests = saved.guests
        for kept in saved.kept:
            self.kept.add(kept)
        for seat in (Seat(*astuple(each)) for each in saved.seats):
            # An older release let in look-alikes. The one with the most crowns keeps the name.
            if (twin := self.named(seat.name)) and twin.crowns >= seat.crowns:
                continue
            if twin:
                self.release(twin)
            seat.join = _RESTORED
            self._list(seat)
            self._held[seat.id] = now + self._rules.disconnect_timeout_s
        self._free_ids = [id for id in range(max(self.by_id, default=0)) if id not in self.by_id]

    def _list(self, seat: Seat) -> None:
        self.by_id[seat.id] = self._by_key[name_key(seat.name)] = seat
        if seat.lock:
            self.locked[seat.id] = seat

    def _end(self, seat: Seat) -> None:
        """Its owner has not come back in time."""
        self.release(seat)
        if (seat.keep and seat.won) or (seat.lock and self.keeps_every_secret):
            self.kept.add(seat.save())

    def _unplug(self, seat: Seat, now: float) -> None:
        if seat.connection:
            del self.by_connection[seat.connection]
            self.bots.pop(seat.id, None)
            seat.connection = None
            seat.played_s += now - seat.taken_at

    def _generate_name(self, prefix: str) -> str:
        self.guests += 1
        while (
            self.named(name := f"{prefix}-{self.guests}")
            or self.kept.get(name)
            or name in self.removed
        ):
            self.guests += 1
        return name

    def _unlocks(self, owner: Seat | SavedSeat, join: Join, now: float) -> bool:
        if not (owner.lock and join.secret):
            return False
        if self._guesses.exhausted(owner.name, join.address, now):
            raise RefusedError(
                "too_many_guesses",
                f"{MAX_GUESSES} wrong secrets came for {quote(owner.name)} within {GUESS_WINDOW_S} "
                "seconds. Wait that long, or pick another name.",
            )
        if not (opened := opens(owner.lock, join.secret)):
            self._guesses.count(owner.name, join.address, now)
        return opened
