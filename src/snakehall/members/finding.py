"""Finding the member whom a name and a secret open, and making one of seats that are one person's.

Earlier releases had a lock for each seat, which was tied to its name. Each such seat has become a
member with an `old_lock`. Only her secret can show that two of those are one person, so that is
done here, when she next shows it.
"""

import hmac
from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from ..names import name_key
from ..rooms.commands import Proof
from ..rooms.migrations import OldOwner
from ..rooms.notices import RefusedError
from ..wording.quoting import quote
from .limits import GUESS_WINDOW_S, MAX_GUESSES, Guesses
from .locks import make_lock, opens, ticket_for
from .member import Changes, Member, Membership, new_id
from .roll import Roll


class Caller(NamedTuple):
    """Someone who gives a name, and perhaps a secret."""

    name: str
    proof: Proof | None
    address: str
    now: float


class Found(NamedTuple):
    member: Member
    lock: bytes  # the one of hers that was opened

    @property
    def is_own_secret(self) -> bool:
        """Tell whether it was her own secret, and not one that a browser once made for a seat."""
        return self.lock == self.member.locks[0]

    @property
    def opens_code(self) -> bool:
        return self.is_own_secret or not self.member.lockers


class Finder:
    def __init__(self, roll: Roll) -> None:
        self._roll = roll
        self._guesses = Guesses()

    def find(self, caller: Caller, room: str, changes: Changes) -> Found | None:
        """Return whom the caller's name and secret open, or raise RefusedError.

        If they open several, one who is in `room` comes first.
        """
        if caller.proof is None:
            return None
        candidates = self._roll.ever_called(caller.name)
        opened = self._open(candidates, caller)
        if not opened:
            _check_is_not_revoked(candidates, caller)
            return None
        opened.sort(key=lambda found: self._precedence(found.member, caller.name, room))
        found, *others = opened
        self._note_if_changed(found.member, changes)
        for other in others:
            if self._are_one_person(found, other):
                found = self._unite(found, other.member, (), changes)
        if room in found.member.rooms:
            return found
        # Her present name may be someone else's in this room, and then her old seat stays apart.
        apart = next((other for other in others if room in other.member.rooms), found)
        self._note_if_changed(apart.member, changes)
        return apart

    def find_seat(self, caller: Caller, room: str) -> Found | None:
        """Return the holder of the caller's name in one room, if the secret is hers."""
        holder = self._roll.holder_of(room, caller.name)
        if holder is None or self._guesses.exhausted(holder.id, caller.address, caller.now):
            return None
        opened = self._open([holder], caller)
        return opened[0] if opened else None

    def add_seat(self, found: Found | None, seat: Found, changes: Changes) -> Found:
        """Make one member of two whose secrets have both been shown, if that hides no code."""
        if found is None:
            self._note_if_changed(seat.member, changes)
            return seat
        if seat.member.lockers or name_key(seat.member.name) != name_key(found.member.name):
            return found
        # Her other devices may have only the seat's secret, so it goes on working.
        return self._unite(found, seat.member, seat.member.locks, changes)

    def count_as_a_guess(self, caller: Caller) -> None:
        """Count a guess at everyone who has or had the name, or raise RefusedError."""
        for member in self._roll.ever_called(caller.name):
            if self._guesses.exhausted(member.id, caller.address, caller.now):
                raise _too_many_guesses(caller.name)
            self._guesses.count(member.id, caller.address, caller.now)

    def _open(self, candidates: Iterable[Member], caller: Caller) -> list[Found]:
        """Try the secret on each of these members. If it opens none, it is a guess at them all."""
        proof = caller.proof
        if proof is None:
            return []
        tried = []
        is_held_back = False
        for member in candidates:
            is_spared = proof.has_worked or _has_ticket(member, proof)
            if is_spared or not self._guesses.exhausted(member.id, caller.address, caller.now):
                tried.append(member)
            else:
                is_held_back = True
        opened = [found for member in tried if (found := _open_one(member, proof))]
        if opened:
            return opened
        for member in tried:
            self._guesses.count(member.id, caller.address, caller.now)
        if is_held_back:
            raise _too_many_guesses(caller.name)
        return []

    def _are_one_person(self, found: Found, other: Found) -> bool:
        """Tell whether two whom one secret opens should be one. A rename can make such a pair."""
        if other.member.lockers and not (found.is_own_secret and other.is_own_secret):
            return False  # the code would come to be opened by another secret
        have_one_name = name_key(found.member.name) == name_key(other.member.name)
        return have_one_name or self._was_old(other.member)

    def _unite(
        self, found: Found, other: Member, locks: tuple[bytes, ...], changes: Changes
    ) -> Found:
        """Give a member another's rooms, unless her name is not free in one of them."""
        member = found.member
        for room in other.rooms:
            holder = self._roll.holder_of(room, member.name)
            if room in member.rooms or (holder and holder.id != other.id):
                return found
        united = replace(
            member,
            rooms=member.rooms | other.rooms,
            locks=(*member.locks, *locks),
            former_names=tuple(dict.fromkeys(member.former_names + other.former_names)),
        )
        changes[united.id] = united
        changes[other.id] = None
        return Found(united, found.lock)

    def _note_if_changed(self, member: Member, changes: Changes) -> None:
        if member is not self._roll.by_id[member.id]:
            changes[member.id] = member

    def _was_old(self, member: Member) -> bool:
        return self._roll.by_id[member.id].old_lock is not None

    def _precedence(self, member: Member, name: str, room: str) -> tuple[bool, bool, bool, str]:
        """Order those whom one secret opens, in the same way in every process."""
        has_the_name = name_key(member.name) == name_key(name)
        return self._was_old(member), room not in member.rooms, not has_the_name, member.id


def members_for(room: str, owners: Iterable[OldOwner], roll: Roll) -> Changes:
    """Return a new member for each owner in an old checkpoint who is not yet one."""
    changes: Changes = {}
    for owner in owners:
        if roll.known_as(room, owner.id) or roll.holder_of(room, owner.name):
            continue
        membership = Membership(owner.id, owner.locker, owner.address)
        member = Member(new_id(), owner.name, {room: membership}, old_lock=owner.lock)
        changes[member.id] = member
    return changes


def _open_one(member: Member, proof: Proof) -> Found | None:
    """Try a secret on a member. An old lock that it opens is replaced by one that holds no name."""
    if member.old_lock and opens(member.old_lock, proof.old_digest):
        lock = make_lock(proof.digest)
        return Found(replace(member, locks=(lock,), old_lock=None), lock)
    return next((Found(member, lock) for lock in member.locks if opens(lock, proof.digest)), None)


def _has_ticket(member: Member, proof: Proof) -> bool:
    """Tell whether the proof has both a lock's ticket and its secret."""
    return bool(proof.ticket) and any(
        hmac.compare_digest(ticket_for(lock).encode(), proof.ticket.encode())
        and opens(lock, proof.digest)
        for lock in member.locks
    )


def _check_is_not_revoked(members: Iterable[Member], caller: Caller) -> None:
    """Refuse a secret that the host has replaced, which would otherwise make a twin of her."""
    proof = caller.proof
    for lock in (lock for member in members for lock in member.revoked_locks):
        if proof and (opens(lock, proof.digest) or opens(lock, proof.old_digest)):
            raise RefusedError(
                "wrong_secret",
                f"The host has given {quote(caller.name)} another secret. Use the new one.",
            )


def _too_many_guesses(name: str) -> RefusedError:
    return RefusedError(
        "too_many_guesses",
        f"{MAX_GUESSES} wrong secrets came for {quote(name)} within {GUESS_WINDOW_S} seconds. "
        "Wait that long, or pick another name.",
    )
