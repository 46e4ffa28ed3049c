"""A member, as she is stored. She never changes: a change stores a new one under the same id."""

import os

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ..names import name_key
from ..rooms.roster import Person
from ..sheets.sheet import Listed

_ID_BYTES = 8
_MOST_FORMER_NAMES = 16
_MOST_REVOKED_LOCKS = 16


class Membership(Struct, frozen=True, gc=False, omit_defaults=True):
    """That a member's name is hers in one room.

    It has an id of its own, by which that room knows her. So someone who is freed and comes back
    starts afresh there, and two members become one without any room having to hear of it.
    """

    id: str
    locker: str = ""
    address: str = ""
    listed: Listed | None = None  # her row of the room's class list, which is private
    sheet: str = ""  # a digest of the file that it came from


class Member(Struct, frozen=True, omit_defaults=True):
    id: str
    name: str
    rooms: dict[str, Membership] = {}
    # She has one secret, whose lock is the first. Any others came with seats of earlier releases.
    locks: tuple[bytes, ...] = ()
    old_lock: bytes | None = None  # an earlier release's, until she first shows its secret
    revoked_locks: tuple[bytes, ...] = ()  # the latest that the host has replaced
    former_names: tuple[str, ...] = ()  # oldest first
    secrets_given: int = 0

    @property
    def is_protected(self) -> bool:
        return bool(self.locks or self.old_lock)

    @property
    def lockers(self) -> dict[str, str]:
        """Her locker in each room where she has code."""
        return {room: each.locker for room, each in self.rooms.items() if each.locker}

    @property
    def all_names(self) -> tuple[str, ...]:
        return self.name, *self.former_names

    def name_keys(self) -> set[str]:
        """Return the key of each name that she has or had."""
        return {name_key(name) for name in self.all_names}

    def as_seen_in(self, room: str) -> Person:
        membership = self.rooms[room]
        return Person(
            id=membership.id,
            name=self.name,
            protected=self.is_protected,
            locker=membership.locker,
            address=membership.address,
            secrets_given=self.secrets_given,
            is_listed=membership.listed is not None,
        )

    def entering(self, room: str, membership: Membership) -> "Member":
        return replace(self, rooms={**self.rooms, room: membership})

    def leaving(self, room: str) -> "Member | None":
        """Return her without this room, or None if it was her last, so that she is forgotten."""
        rooms = {name: each for name, each in self.rooms.items() if name != room}
        return replace(self, rooms=rooms) if rooms else None

    def renamed(self, name: str) -> "Member":
        former = list(dict.fromkeys([*self.former_names, self.name]))
        if len(former) > _MOST_FORMER_NAMES:
            del former[1]  # her first name stays, since a starter is likeliest to have that
        return replace(self, name=name, former_names=tuple(former))

    def given(self, lock: bytes) -> "Member":
        """Return her with this lock in place of every one that she had."""
        revoked = [*self.revoked_locks, *self.locks]
        if self.old_lock:
            revoked.append(self.old_lock)
        return replace(
            self,
            locks=(lock,),
            old_lock=None,
            revoked_locks=tuple(revoked[-_MOST_REVOKED_LOCKS:]),
            secrets_given=self.secrets_given + 1,
        )


# What to store under each member's id. None forgets her.
Changes = dict[str, Member | None]


def new_id() -> str:
    return os.urandom(_ID_BYTES).hex()


pack = msgspec.msgpack.Encoder().encode
unpack = msgspec.msgpack.Decoder(Member).decode
