"""Who may have which name: in a join, in a request about code, and in a rename.

Each method decides from the roll as it stands, or raises RefusedError. It changes no member itself.
It writes what must change into `changes`, for its caller to store and then apply.
"""

from collections.abc import Collection, Iterable
from typing import Any

from msgspec.structs import replace

from ..mistakes import MistakeError
from ..names import name_key
from ..rooms.commands import ConnectionId, Join, Proof
from ..rooms.notices import RefusedError, playing_right_now
from ..rooms.room import Room
from ..wording.quoting import quote
from .finding import Caller, Finder, Found
from .limits import RenameLimit
from .locks import make_lock
from .member import Changes, Member, Membership, new_id
from .names import (
    check_is_distinct,
    check_is_not_removed,
    check_name,
    house_names_like,
    removed_by_host,
)
from .roll import Roll

MAX_LOCKERS = 1000  # in one room, not counting those that are freed
_Room = Room[Any, Any]


class NoLockerError(Exception):
    """The room has as many lockers as it may."""


class Door:
    def __init__(self, roll: Roll) -> None:
        self._roll = roll
        self._finder = Finder(roll)
        self._renames = RenameLimit()

    def admit(
        self, room: _Room, connection: ConnectionId, join: Join, now: float, changes: Changes
    ) -> Join:
        """Return a named join for its room, with the member whom it is from."""
        assert join.name is not None
        if not join.instead:
            room.seats.check_has_no_seat(connection)
        caller = Caller(join.name, join.proof, join.address, now)
        member = self._settle_join(room, caller, changes)
        id = member.rooms[room.config.name].id
        if (seat := room.seats.by_member.get(id)) and seat.connection == connection:
            room.seats.check_has_no_seat(connection)
        if member.name != join.name and name_key(member.name) == name_key(join.name):
            # The same name may be spelt in more than one way, and is shown as it was sent.
            _note(replace(member, name=join.name), changes)
        return replace(join, member=id, proof=None)

    def open_locker(
        self, room: _Room, caller: Caller, to_save: bool, changes: Changes
    ) -> Member | None:
        """Return the member whose code the caller may read, or None if the name is nobody's here.

        With `to_save`, a free name is taken, and she is given a locker if she has none.
        """
        name = room.config.name
        found = self._find(room, caller, changes)
        if found is None and (holder := self._roll.holder_of(name, caller.name)):
            raise _not_the_callers_code(holder)
        if found and not found.opens_code:
            raise _not_the_callers_code(found.member)
        if found is None or name not in found.member.rooms:
            wanted = found.member.name if found else caller.name
            self.check_is_free(room, wanted)
        if not to_save or (found and name in found.member.lockers):
            return found.member if found else None

        if sum(bool(person.locker) for person in room.roster) >= MAX_LOCKERS:
            raise NoLockerError
        member = _with_this_lock_first(found) if found else _new_member(caller)
        if name not in member.rooms:
            member = _enter(member, room, caller)
        return _note(member.entering(name, replace(member.rooms[name], locker=new_id())), changes)

    def sign_in(
        self, caller: Caller, seats: Iterable[tuple[str, Proof]], changes: Changes
    ) -> tuple[Found, int | None] | None:
        """Return whom the caller's name and secret find, in whatever room.

        `seats` are the secrets that a browser kept for this name, one room at a time. Those that
        are right join her. If only one of them finds her, its index is returned too.
        """
        check_name(caller.name)
        found = self._finder.find(caller, "", changes)
        if caller.proof and not found:
            return None
        finding_seat = None
        for index, (room, proof) in enumerate(seats):
            if found and room in found.member.rooms:
                continue
            if seat := self._finder.find_seat(caller._replace(proof=proof), room):
                if found is None:
                    finding_seat = index
                found = self._finder.add_seat(found, seat, changes)
        return (found, finding_seat) if found else None

    def is_anyone_called(self, name: str) -> bool:
        """Tell whether someone with a secret has this name now, in any room."""
        key = name_key(name)
        return any(name_key(member.name) == key for member in self._roll.ever_called(name))

    def rename(
        self, member: Member, wish: Caller, removed: Collection[str], changes: Changes
    ) -> Member:
        """Give a member the name that `wish` has, in all her rooms."""
        name = wish.name
        if not member.is_protected:
            raise RefusedError(
                "wrong_secret",
                f"{quote(member.name)} was made without a secret, so it cannot be renamed.",
            )
        check_name(name)
        if name == member.name:
            return member
        if name_key(name) != name_key(member.name):
            check_is_not_removed(name, removed)
            self._check_is_unused(name, member)
        if name_key(name) not in member.name_keys():
            # Signing in under the new name will show whether anyone who had it has her secret.
            self._finder.count_as_a_guess(wish)
        self._renames.count(wish.address, wish.now)
        return _note(member.renamed(name), changes)

    def give_secret(self, room: str, name: str, digest: str, changes: Changes) -> None:
        """Give the holder of a name a new secret, in place of every one that she had."""
        member = self._roll.holder_of(room, name)
        if member is None:
            raise MistakeError(self._roll.roster(room).explain_absence(name))
        _note(member.given(make_lock(digest)), changes)

    def _find(self, room: _Room, caller: Caller, changes: Changes) -> Found | None:
        check_name(caller.name)
        found = self._finder.find(caller, room.config.name, changes)
        if room.seats.is_removed(found.member.name if found else caller.name):
            raise removed_by_host()
        return found

    def _settle_join(self, room: _Room, caller: Caller, changes: Changes) -> Member:
        name = room.config.name
        found = self._find(room, caller, changes)
        if found and name in found.member.rooms:
            return found.member
        holder = self._roll.holder_of(name, caller.name)
        # Someone whom an old name has found comes in under her present one.
        if holder and (found is None or name_key(found.member.name) == name_key(caller.name)):
            return _as_holder(holder, room, caller)
        member = found.member if found else _new_member(caller)
        self.check_is_free(room, member.name)
        return _note(_enter(member, room, caller), changes)

    def check_is_free(self, room: _Room, name: str) -> None:
        """Raise RefusedError unless someone who is new to the room may have this name there."""
        check_is_not_removed(name, room.seats.removed)
        if room.roster.named(name):
            raise RefusedError(
                "name_taken",
                f"Your name is {quote(name)} now, and someone else has that name here. "
                "Change your name, or ask the host.",
            )
        if name_key(name) in room.own_names():
            raise RefusedError(
                "name_taken", f"{quote(name)} is a house bot or a guest. Pick another name."
            )
        check_is_distinct(name, room.roster.keys_that_could_pass_for(name))
        check_is_distinct(name, room.own_names())

    def _check_is_unused(self, name: str, member: Member) -> None:
        """Raise RefusedError if a name is in use in any room of hers, or could be the house's."""
        house_names = house_names_like(name)
        if name_key(name) in house_names:
            raise RefusedError(
                "name_taken",
                f"{quote(name)} is kept for a house bot or a guest. Pick another name.",
            )
        check_is_distinct(name, house_names)
        own_key = name_key(member.name)
        for room in member.rooms:
            roster = self._roll.roster(room)
            if roster.named(name):
                raise RefusedError(
                    "name_taken", f"{quote(name)} is taken in {room}. Pick another name."
                )
            # A name may look like her own, since that may be the very slip that is being mended.
            check_is_distinct(name, set(roster.keys_that_could_pass_for(name)) - {own_key})


def _note(member: Member, changes: Changes) -> Member:
    changes[member.id] = member
    return member


def _new_member(caller: Caller) -> Member:
    locks = (make_lock(caller.proof.digest),) if caller.proof else ()
    return Member(new_id(), caller.name, locks=locks)


def _enter(member: Member, room: _Room, caller: Caller) -> Member:
    room.check_is_open()
    return member.entering(room.config.name, Membership(new_id(), address=caller.address))


def _with_this_lock_first(found: Found) -> Member:
    """Make the secret with which she saves code the one that opens it."""
    others = (lock for lock in found.member.locks if lock != found.lock)
    return replace(found.member, locks=(found.lock, *others))


def _as_holder(holder: Member, room: _Room, caller: Caller) -> Member:
    """Let a caller who has shown no secret of the holder's be her, if she has none and is away."""
    if room.seats.is_playing(holder.rooms[room.config.name].id):
        raise playing_right_now(holder.name)
    if holder.is_protected:
        problem = "has another secret" if caller.proof else "has no secret"
        raise RefusedError(
            "wrong_secret",
            f"The seat {quote(holder.name)} is held for whoever made it, and this join {problem}. "
            "Send the one that it was made with, pick another name, or ask the host for a new "
            "secret.",
        )
    return holder


def _not_the_callers_code(holder: Member) -> RefusedError:
    if not holder.is_protected:
        return RefusedError(
            "wrong_secret",
            f"The name {quote(holder.name)} has no secret, so code under it would not be private. "
            "If it is yours, ask the host for a secret. If not, pick another name.",
        )
    return wrong_secret_for(holder.name)


def wrong_secret_for(name: str) -> RefusedError:
    return RefusedError(
        "wrong_secret",
        f"The name {quote(name)} has another secret. If it is yours, check the secret or ask the "
        "host for a new one. If not, pick another name.",
    )
