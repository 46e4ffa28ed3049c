"""Requests about a member that come over HTTP: signing in, her code, her name and her secret."""

from collections.abc import Callable
from typing import Any

from ..members.door import MAX_LOCKERS, NoLockerError, wrong_secret_for
from ..members.finding import Caller, Found
from ..members.locks import ticket_for
from ..members.member import Changes, Member
from ..members.names import check_is_not_removed
from ..rooms.notices import RefusedError
from ..rooms.room import Room
from ..storage.store import Store
from ..wording.quoting import quote
from .lockers import newest_first
from .members import Members
from .messages import (
    Claimant,
    Done,
    Failure,
    GiveSecret,
    MemberRequest,
    OpenLocker,
    Owner,
    RenameMember,
    Reply,
    SignedIn,
    SignIn,
)

_NO_LOCKER = Failure(
    507,
    f"This room keeps the code of {MAX_LOCKERS} names already, which is its limit. "
    "Ask the host to free some.",
)
_STATUSES = {"empty_name": 400, "invalid_name": 400, "too_many_guesses": 429}  # or else 403


class NobodyError(Exception):
    """Nobody has the name that a request gave."""


class MemberRequests:
    def __init__(self, members: Members, store: Store, now: Callable[[], float]) -> None:
        self._members = members
        self._door = members.door
        self._store = store
        self._now = now

    async def open_locker(self, room: Room[Any, Any], request: OpenLocker) -> Reply:
        """Say whose code a name and a secret open in a room that this process runs."""
        caller = self._caller(request.claimant)

        def decide(changes: Changes) -> Member | None:
            return self._door.open_locker(room, caller, request.to_save, changes)

        try:
            member = await self._members.change(decide, as_owner_of=request.room)
        except RefusedError as error:
            return _failure(error)
        except NoLockerError:
            return _NO_LOCKER
        if member is None:
            return _nobody(caller.name)
        id_here = member.rooms[request.room].id if request.room in member.rooms else ""
        return Owner(member.id, member.name, member.lockers, id_here, room.deadline_of(id_here))

    async def answer(self, request: MemberRequest, removed: frozenset[str]) -> Reply:
        try:
            match request:
                case SignIn():
                    return await self._sign_in(request, removed)
                case RenameMember():
                    return await self._rename(request, removed)
                case GiveSecret():
                    return await self._give_secret(request)
        except RefusedError as error:
            return _failure(error)
        except NobodyError as error:
            return _nobody(str(error))

    async def _sign_in(self, request: SignIn, removed: frozenset[str]) -> SignedIn:
        def decide(changes: Changes) -> tuple[Found, int | None]:
            return self._find(request, removed, changes)

        found, finding_seat = await self._members.change(decide)
        return await self._describe(found, finding_seat)

    async def _rename(self, request: RenameMember, removed: frozenset[str]) -> SignedIn | Failure:
        def decide(changes: Changes) -> Found | Failure:
            found, _ = self._find(SignIn(request.claimant), removed, changes)
            wish = Caller(request.name, None, request.claimant.address, self._now())
            try:
                return found._replace(
                    member=self._door.rename(found.member, wish, removed, changes)
                )
            except RefusedError as error:
                return _failure(error, otherwise=409)

        outcome = await self._members.change(decide, is_news=True)
        if isinstance(outcome, Failure):
            return outcome
        await self._store.flush_members()
        return await self._describe(outcome, finding_seat=None)

    async def _give_secret(self, request: GiveSecret) -> Done:
        def decide(changes: Changes) -> None:
            self._door.give_secret(request.room, request.name, request.digest, changes)

        await self._members.change(decide, is_news=True)
        await self._store.flush_members()
        return Done()

    def _find(
        self, request: SignIn, removed: frozenset[str], changes: Changes
    ) -> tuple[Found, int | None]:
        caller = self._caller(request.claimant)
        signed_in = self._door.sign_in(caller, request.seats, changes)
        if signed_in:
            check_is_not_removed(signed_in[0].member.name, removed)
            return signed_in
        if self._door.is_anyone_called(caller.name):
            raise wrong_secret_for(caller.name)
        raise NobodyError(caller.name)

    async def _describe(self, found: Found, finding_seat: int | None) -> SignedIn:
        member = found.member
        lockers = member.lockers if found.opens_code else {}
        return SignedIn(
            member=member.id,
            name=member.name,
            ticket=ticket_for(found.lock),
            rooms=list(member.rooms),
            rooms_with_code=[room for room, _ in await newest_first(self._store, lockers)],
            finding_seat=finding_seat,
        )

    def _caller(self, claimant: Claimant) -> Caller:
        return Caller(claimant.name, claimant.proof, claimant.address, self._now())


def _failure(error: RefusedError, otherwise: int = 403) -> Failure:
    return Failure(_STATUSES.get(error.refusal.code, otherwise), error.refusal.hint)


def _nobody(name: str) -> Failure:
    return Failure(404, f"Nobody has the name {quote(name)} here.")
