"""Pupils' code: a room says whose locker is whose, and any process can then read or write it."""

import time

from ..quoting import quote
from ..rooms.commands import Join
from ..rooms.lockers import MAX_LOCKERS, NoLockerError, give_locker, sign_in
from ..rooms.notices import RefusedError
from ..rooms.seats import Seats
from ..storage.lockers import (
    PackedLocker,
    Version,
    add_version,
    pack,
    unpack_label,
    unpack_versions,
)
from ..storage.store import Store
from .messages import (
    DeleteLockers,
    Done,
    Failure,
    Labels,
    ListLockers,
    LockerRequest,
    Owner,
    ReadLocker,
    Reply,
    SaveCode,
    SignIn,
    Versions,
)

_NO_LOCKER = Failure(
    507,
    f"This room keeps the code of {MAX_LOCKERS} names already, which is its limit. "
    "Ask the host to delete some.",
)
_STATUSES = {"empty_name": 400, "invalid_name": 400, "too_many_guesses": 429}  # or else 403


def find_owner(seats: Seats, request: SignIn, now: float) -> tuple[Owner | Failure, bool]:
    """Return who has signed in, and whether they have just been given a locker."""
    join = Join(request.name, request.secret, address=request.address)
    try:
        owner = sign_in(seats, request.name, join, now)
        needs_locker = request.to_save and not (owner and owner.locker)
        if needs_locker:
            give_locker(seats, request.name, join)
            owner = seats.owner_of(request.name)
    except RefusedError as error:
        return Failure(_STATUSES.get(error.refusal.code, 403), error.refusal.hint), False
    except NoLockerError:
        return _NO_LOCKER, False
    if owner is None:
        return Failure(404, f"Nobody has the name {quote(request.name)} here."), False
    return Owner(owner.name, owner.locker), needs_locker


async def answer_from_store(store: Store, request: LockerRequest) -> Reply:
    match request:
        case SaveCode():
            return await _save(store, request)
        case ReadLocker(room, locker):
            return Versions(unpack_versions(await store.locker(room, locker)))
        case ListLockers(room):
            labels = await store.locker_labels(room)
            return Labels({locker: unpack_label(label) for locker, label in labels.items()})
        case DeleteLockers(room, lockers):
            await store.delete_lockers(room, lockers)
            return Done()


async def _save(store: Store, request: SaveCode) -> Reply:
    versions: list[Version] = []

    def change(stored: bytes | None, lockers: int) -> PackedLocker | None:
        nonlocal versions
        versions = unpack_versions(stored)
        if versions:
            newest = versions[-1]
            if newest.code == request.code or request.base not in (None, newest.number):
                return None
        elif lockers >= MAX_LOCKERS:
            return None
        versions = add_version(versions, request.code, request.base is not None, time.time())
        return pack(request.owner.name, versions)

    await store.change_locker(request.room, request.owner.locker, change)
    return Versions(versions[-1:]) if versions else _NO_LOCKER
