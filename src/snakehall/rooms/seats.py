"""Who sits where. A name is a seat, and a seat outlives its connection for a while.

A seat is in one of three states:

- *taken*: a connection plays in it;
- *reserved*: it has no connection, but its game waits for it, so it counts as playing;
- *held*: it has no connection, and ends unless its owner comes back in time.

When a held seat ends, its name may be *kept*, with its secret and its crowns. Joining has two
steps, `find` and `take`, so that a room can still refuse the join between them.
"""

import heapq
from collections import deque
from collections.abc import Iterable
from itertools import chain

from msgspec.structs import replace

from ..names import name_key
from ..quoting import quote
from .checkpoints import Checkpoint, SavedSeat
from .commands import ConnectionId, Join, Rename
from .config import Rules
from .kept_names import KeptNames
from .locks import GUESS_WINDOW_S, MAX_GUESSES, Guesses, make_lock, opens
from .look_alikes import find_look_alike
from .names import check_is_distinct, check_name, removed_by_host
from .notices import Joined, RefusedError, refusal
from .outputs import Notice
from .seat import Seat

_MAX_FORMER_NAMES = 1000
_RESTORED = Join()  # stands for the join of a seat that has had none since the room reopened


class Seats:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.by_id: dict[int, Seat] = {}
        self.by_connection: dict[ConnectionId, Seat] = {}
        self.bots: dict[int, Seat] = {}  # those of `by_connection` that are house bots, by id
        self.locked: dict[int, Seat] = {}  # those of `by_id` that have a secret
        self.kept = KeptNames()
        self.removed: frozenset[str] = frozenset()  # the keys of names that the host refuses
        self.changes = 0  # grows whenever a seat is made or ends
        self.guests = 0  # how many names have been generated
        # Games and replays may still show these, so the host's search must find them.
        self.former_names: deque[str] = deque(maxlen=_MAX_FORMER_NAMES)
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

    def keys(self) -> Iterable[str]:
        return self._by_key.keys()

    def named(self, name: str) -> Seat | None:
        return self._by_key.get(name_key(name))

    def owner_of(self, name: str) -> Seat | SavedSeat | None:
        """Return the seat that has this name, or else the one that it is kept for."""
        if seat := self.named(name):
            return seat
        return self.kept.get(name)

    def of(self, connection: ConnectionId) -> Seat:
        if seat := self.by_connection.get(connection):
            return seat
        raise RefusedError(
            "not_joined", "This connection is only watching: a join must come first."
        )

    def at_gateway(self, gateway: str) -> list[Seat]:
        return [
            seat
            for (seat_gateway, _), seat in self.by_connection.items()
            if seat_gateway == gateway
        ]

    def find(self, connection: ConnectionId, join: Join, now: float) -> Seat:
        """Return the seat that this join may have, old or new, or raise RefusedError.

        Nothing is taken yet.
        """
        if seat := self.by_connection.get(connection):
            raise RefusedError(
                "already_joined",
                f"A second join came, but this connection already plays as {quote(seat.name)}. "
                "Each player needs a connection of their own.",
            )
        name = join.name
        if name is None:
            name = self._generate_name(prefix=join.bot or "guest")
        self.check_claim(name, join, now)

        seat = self.named(name)
        adds_a_player = seat is None or self.is_held(seat)
        if adds_a_player and self.playing >= self._rules.max_players:
            raise RefusedError(
                "at_capacity",
                f"All {self._rules.max_players} seats in this room are taken. "
                "Join again when someone has left.",
            )
        if seat is None:
            seat = self._new_seat(name, join.secret)
        return seat

    def look_up(self, name: str, now: float) -> Seat | SavedSeat | None:
        """Return a name's owner, or None if it is free. Raise RefusedError if it is not allowed."""
        self.expire(now)
        check_name(name)
        key = name_key(name)
        owner = self.owner_of(name)
        if key in self.removed or (owner is None and find_look_alike(key, self.removed)):
            raise removed_by_host()
        if owner is None:
            check_is_distinct(name, chain(self._by_key, self.kept.keys()))
        return owner

    def unlocks(self, owner: Seat | SavedSeat, join: Join, now: float) -> bool:
        """Say whether the join has the owner's secret, and count it as a guess if it is wrong."""
        if not owner.lock or not join.secret:
            return False
        if self._guesses.exhausted(owner.name, join.address, now):
            raise RefusedError(
                "too_many_guesses",
                f"{MAX_GUESSES} wrong secrets came for {quote(owner.name)} within {GUESS_WINDOW_S} "
                "seconds. Wait that long, or pick another name.",
            )
        if opens(owner.lock, join.secret):
            return True
        self._guesses.count(owner.name, join.address, now)
        return False

    def check_claim(self, name: str, join: Join, now: float) -> None:
        """Raise RefusedError unless the name is allowed, and is free or this join's own."""
        owner = self.look_up(name, now)
        if owner is None or self.unlocks(owner, join, now):
            return
        if isinstance(owner, Seat) and not self.is_held(owner):
            raise RefusedError(
                "name_taken", f"{quote(owner.name)} is playing right now. Pick another name."
            )
        if owner.lock:
            problem = "has another secret" if join.secret else "has no secret"
            raise RefusedError(
                "wrong_secret",
                f"The seat {quote(owner.name)} is held for whoever made it, and this join "
                f"{problem}. Send the one that it was made with, pick another name, or ask the "
                "host for a new secret.",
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
        self._plug(seat, connection, join, now)
        self._index(seat)
        if join.bot:
            self.bots[seat.id] = seat
            return []
        notices.append(Notice(connection, Joined(seat.id, seat.name)))
        return notices

    def rename(self, seat: Seat, rename: Rename) -> None:
        """Give a seat a new name, which its secret opens from now on, and free the old one."""
        if seat.name not in self.former_names:
            self.former_names.append(seat.name)
        del self._by_key[name_key(seat.name)]
        seat.name = rename.name
        seat.lock = make_lock(rename.secret)
        self._index(seat)

    def reserve(self, seat: Seat, now: float) -> None:
        """Take a seat's connection away, but count it as playing. It does not expire."""
        self._unplug(seat, now)
        self._held.pop(seat.id, None)

    def hold(self, seat: Seat, now: float) -> None:
        """Take a seat's connection away, and wait a while for its owner, unless it has no name."""
        self._unplug(seat, now)
        if seat.join.anonymous:
            self.release(seat)
            return
        self._held[seat.id] = now + self._rules.disconnect_timeout_s
        if len(self._held) > self._rules.max_held_seats:
            held_seats = (self.by_id[id] for id in self._held)
            self._end(min(held_seats, key=_claim_to_be_held))

    def release(self, seat: Seat) -> None:
        """End a seat at once, and free its name and its id."""
        self._unplug(seat, seat.taken_at)
        self._held.pop(seat.id, None)
        self.locked.pop(seat.id, None)
        del self.by_id[seat.id]
        del self._by_key[name_key(seat.name)]
        self.changes += 1
        heapq.heappush(self._free_ids, seat.id)

    def expire(self, now: float) -> None:
        """End the held seats whose time is up."""
        while self._held:
            id, expiry = next(iter(self._held.items()))
            if now < expiry:
                break
            self._end(self.by_id[id])

    def owners(self) -> list[Seat | SavedSeat]:
        return [*self.by_id.values(), *self.kept.all()]

    def amend(self, owner: Seat | SavedSeat, lock: bytes, locker: str) -> None:
        """Set the lock and the locker of a name, whether it is seated or kept."""
        if isinstance(owner, Seat):
            owner.lock = lock
            owner.locker = locker
            self._index(owner)
        else:
            self.kept.add(replace(owner, lock=lock, locker=locker))

    def zero_crowns(self) -> None:
        self.kept.zero_crowns()
        for seat in self.by_id.values():
            seat.crowns = 0

    def restore(self, saved: Checkpoint, now: float) -> None:
        """Bring back the saved seats and kept names. Every seat is held afresh."""
        self.guests = saved.guests
        self.kept.restore(saved.kept)
        self.former_names.extend(saved.former_names)
        for saved_seat in saved.seats:
            self._restore_seat(Seat.restore(saved_seat), now)
        highest_id = max(self.by_id, default=0)
        self._free_ids = [id for id in range(highest_id) if id not in self.by_id]

    def _restore_seat(self, seat: Seat, now: float) -> None:
        # An older release let in look-alikes. The one with the most crowns keeps the name.
        if twin := self.named(seat.name):
            if twin.crowns >= seat.crowns:
                return
            self.release(twin)
        seat.join = _RESTORED
        self._index(seat)
        self._held[seat.id] = now + self._rules.disconnect_timeout_s

    def _new_seat(self, name: str, secret: str | None) -> Seat:
        lowest_free_id = self._free_ids[0] if self._free_ids else len(self.by_id)
        if kept := self.kept.get(name):
            return Seat.restore(replace(kept, id=lowest_free_id))
        lock = make_lock(secret) if secret else None
        return Seat(lowest_free_id, name, lock)

    def _index(self, seat: Seat) -> None:
        self.by_id[seat.id] = seat
        self._by_key[name_key(seat.name)] = seat
        if seat.lock:
            self.locked[seat.id] = seat

    def _end(self, seat: Seat) -> None:
        """End a seat whose owner has not come back in time, and keep its name if it should be."""
        self.release(seat)
        self.kept.offer(seat.save())

    def _plug(self, seat: Seat, connection: ConnectionId, join: Join, now: float) -> None:
        if join.name:
            seat.name = join.name  # the same name may be spelt in more than one way
        if join.keep and seat.lock is not None:
            seat.keep = True
        seat.country = join.country
        seat.address = join.address
        seat.join = join
        seat.connection = connection
        seat.taken_at = now
        self.by_connection[connection] = seat

    def _unplug(self, seat: Seat, now: float) -> None:
        if seat.connection:
            del self.by_connection[seat.connection]
            self.bots.pop(seat.id, None)
            seat.connection = None
            seat.played_s += now - seat.taken_at

    def _generate_name(self, prefix: str) -> str:
        while True:
            self.guests += 1
            name = f"{prefix}-{self.guests}"
            if self.owner_of(name) is None and name not in self.removed:
                return name


def _claim_to_be_held(seat: Seat) -> tuple[int, bool, float]:
    """Rank a held seat, for when there are too many. The lowest ends first.

    Someone who joins under endless new names has no crowns, no seat from before the restart and
    hardly any play, so they push out only their own seats.
    """
    was_restored = seat.join is _RESTORED
    return seat.crowns, was_restored, seat.played_s
