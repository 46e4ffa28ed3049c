"""Who sits where. A seat is a member's presence in a room, and outlives its connection for a while.

A seat is in one of three states:

- *taken*: a connection plays in it;
- *reserved*: it has no connection, but its game waits for it, so it counts as playing;
- *held*: it has no connection, and ends unless its owner comes back in time.

When a held seat ends, its owner is *absent*, and her crowns wait for as long as the room wants.
Joining has two steps, `find` and `take`, so that a room can still refuse the join between them.
"""

import heapq

from msgspec.structs import replace

from ..names import name_key
from ..wording.quoting import quote
from .checkpoints import Checkpoint, SavedSeat
from .commands import ConnectionId, Join
from .config import Rules
from .notices import Joined, RefusedError, playing_right_now, refusal
from .outputs import Notice
from .roster import Roster
from .seat import Seat

GUEST = "guest"
_RESTORED = Join()  # stands for the join of a seat that has had none since the room reopened


class Seats:
    def __init__(self, rules: Rules, roster: Roster) -> None:
        self.roster = roster
        self.by_id: dict[int, Seat] = {}
        self.by_member: dict[str, Seat] = {}
        self.by_connection: dict[ConnectionId, Seat] = {}
        self.bots: dict[int, Seat] = {}  # those of `by_connection` that are house bots, by id
        self.unlisted: set[str] = set()  # the names of the house bots' and the guests' seats
        self.absent: dict[str, SavedSeat] = {}  # by member, and longest absent first
        self.vacated: list[str] = []  # whose seats have ended since the room last looked
        self.removed: frozenset[str] = frozenset()  # the keys of names that the host refuses
        self.changes = 0  # grows whenever a seat is made, is renamed or ends
        self.guests = 0  # how many names have been generated
        self._rules = rules
        self._held: dict[int, float] = {}  # id -> expiry, soonest first
        self._free_ids: list[int] = []  # a heap of the gaps below the highest id

    @property
    def playing(self) -> int:
        return len(self.by_id) - len(self._held)

    def is_held(self, seat: Seat) -> bool:
        return seat.id in self._held

    def is_playing(self, member: str) -> bool:
        seat = self.by_member.get(member)
        return seat is not None and not self.is_held(seat)

    def is_removed(self, name: str) -> bool:
        return bool(self.removed) and name_key(name) in self.removed

    def knows(self, member: str) -> bool:
        return member in self.by_member or member in self.absent

    def held_names(self) -> list[str]:
        return [self.by_id[id].name for id in self._held]

    def member_named(self, name: str) -> str | None:
        """Return the id of the member, house bot or guest that has this name here."""
        if person := self.roster.named(name):
            return person.id
        return name if name in self.unlisted else None

    def named(self, name: str) -> Seat | None:
        return self.by_member.get(self.member_named(name) or "")

    def address_of(self, member: str) -> str:
        """Return the address from which a member last came."""
        last = self.by_member.get(member) or self.absent.get(member) or self.roster.get(member)
        return last.address if last else ""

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

    def check_has_no_seat(self, connection: ConnectionId) -> None:
        if seat := self.by_connection.get(connection):
            raise RefusedError(
                "already_joined",
                f"A second join came, but this connection already plays as {quote(seat.name)}. "
                "Each player needs a connection of their own.",
            )

    def find(self, connection: ConnectionId, join: Join, now: float) -> Seat:
        """Return the seat that this join may have, old or new, or raise RefusedError.

        Nothing is taken yet.
        """
        self.check_has_no_seat(connection)
        member = join.member or self._name_for_the_house(join)
        name = self.roster.name_of(member)
        if join.member and name in self.unlisted:
            raise playing_right_now(name)

        seat = self.by_member.get(member)
        adds_a_player = seat is None or self.is_held(seat)
        seats = max(self._rules.max_players, self.roster.listed)
        if adds_a_player and self.playing >= seats:
            raise RefusedError(
                "at_capacity",
                f"All {seats} seats in this room are taken. Join again when someone has left.",
            )
        if seat is None:
            seat = self._new_seat(member, name, is_a_members=bool(join.member))
        return seat

    def take(self, seat: Seat, connection: ConnectionId, join: Join, now: float) -> list[Notice]:
        """Give the seat from `find` to the connection, and dismiss whoever had it."""
        notices = []
        if seat.connection:
            hint = f"Another connection has joined as {quote(seat.name)} with this seat's secret."
            notices.append(Notice(seat.connection, refusal("replaced", hint)))
            self._unplug(seat, now)
        if seat.id not in self.by_id:
            self.changes += 1
            self.absent.pop(seat.member, None)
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
        """End a seat at once, with its crowns."""
        self._unplug(seat, seat.taken_at)
        self._held.pop(seat.id, None)
        del self.by_id[seat.id]
        del self.by_member[seat.member]
        if seat.is_a_members:
            self.vacated.append(seat.member)
        else:
            self.unlisted.remove(seat.name)
        self.changes += 1
        heapq.heappush(self._free_ids, seat.id)

    def note_absent(self, seat: Seat) -> None:
        """Remember what a member had in a seat that has ended."""
        if seat.is_a_members:
            self.absent[seat.member] = seat.save()

    def expire(self, now: float) -> None:
        """End the held seats whose time is up."""
        while self._held:
            id, expiry = next(iter(self._held.items()))
            if now < expiry:
                break
            self._end(self.by_id[id])

    def zero_crowns(self) -> None:
        self.absent = {member: replace(seat, crowns=0) for member, seat in self.absent.items()}
        for seat in self.by_id.values():
            seat.crowns = 0

    def restore(self, saved: Checkpoint, now: float) -> None:
        """Bring back the saved seats and the absent. Every seat is held afresh."""
        self.guests = saved.guests
        self.absent = {seat.member: seat for seat in saved.absent}
        for saved_seat in saved.seats:
            seat = Seat.restore(saved_seat, self.roster.name_of(saved_seat.member))
            seat.join = _RESTORED
            self._index(seat)
            self._held[seat.id] = now + self._rules.disconnect_timeout_s
        highest_id = max(self.by_id, default=0)
        self._free_ids = [id for id in range(highest_id) if id not in self.by_id]

    def _new_seat(self, member: str, name: str, is_a_members: bool) -> Seat:
        lowest_free_id = self._free_ids[0] if self._free_ids else len(self.by_id)
        if saved := self.absent.get(member):
            return Seat.restore(replace(saved, id=lowest_free_id), name)
        return Seat(lowest_free_id, member, name, is_a_members)

    def _index(self, seat: Seat) -> None:
        self.by_id[seat.id] = seat
        self.by_member[seat.member] = seat
        if not seat.is_a_members:
            self.unlisted.add(seat.name)

    def _end(self, seat: Seat) -> None:
        """End a seat whose owner has not come back in time."""
        self.release(seat)
        self.note_absent(seat)

    def _plug(self, seat: Seat, connection: ConnectionId, join: Join, now: float) -> None:
        if join.keep and self.roster.is_protected(seat.member):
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

    def _name_for_the_house(self, join: Join) -> str:
        """Return the name that a house bot or a returning guest asks for, or make one up."""
        if join.name is not None:
            is_in_use = self.roster.named(join.name) or self.is_playing(join.name)
            if is_in_use or self.is_removed(join.name):
                raise playing_right_now(join.name)
            return join.name
        while True:
            self.guests += 1
            name = f"{join.bot or GUEST}-{self.guests}"
            if self.member_named(name) is None and name not in self.removed:
                return name


def _claim_to_be_held(seat: Seat) -> tuple[int, bool, float]:
    """Rank a held seat, for when there are too many. The lowest ends first.

    Someone who joins under endless new names has no crowns, no seat from before the restart and
    hardly any play, so they push out only their own seats.
    """
    was_restored = seat.join is _RESTORED
    return seat.crowns, was_restored, seat.played_s
