"""Pupils' code. The roll says whose locker is whose, and any process can then read or write it."""

import time

from ..storage.lockers import (
    PackedLocker,
    Version,
    add_version,
    pack,
    unpack_label,
    unpack_versions,
)
from ..storage.store import Store
from .members import Members
from .messages import (
    Deleted,
    DeleteFreedCode,
    ListLockers,
    LockerRequest,
    NewestCode,
    ReadLocker,
    ReadNewest,
    Reply,
    SaveCode,
    Versions,
    Work,
    Works,
)

CLASS_FILE = "class-list"  # the key of the document that has the file which a room was last given


async def answer_from_store(store: Store, members: Members, request: LockerRequest) -> Reply:
    match request:
        case SaveCode():
            return await save_code(store, request, time.time())
        case ReadLocker(room, locker):
            return Versions(unpack_versions(await store.locker(room, locker)))
        case ReadNewest(lockers):
            return NewestCode((await newest_first(store, lockers))[:1])
        case ListLockers(room):
            return Works(await _list_work(store, members, room))
        case DeleteFreedCode(room):
            works = await _list_work(store, members, room)
            freed = [work.locker for work in works if work.is_freed]
            await store.delete_lockers(room, freed)
            await delete_freed_documents(store, members, room)
            return Deleted(len(freed))


async def newest_first(store: Store, lockers: dict[str, str]) -> list[tuple[str, Version]]:
    """Return the newest version in each of a member's lockers, with the name of its room."""
    newest = []
    for room, locker in lockers.items():
        if versions := unpack_versions(await store.locker(room, locker)):
            newest.append((room, versions[-1]))
    return sorted(newest, key=lambda each: -each[1].saved_at)


async def delete_freed_documents(store: Store, members: Members, room: str) -> None:
    """Delete the documents that are nobody's. A member's start with her locker's id and a slash."""
    keys = await store.document_keys(room)
    await members.catch_up()
    lockers = {person.locker for person in members.roll.roster(room)}
    freed = [key for key in keys if "/" in key and key.partition("/")[0] not in lockers]
    if not members.roll.roster(room).listed:
        freed.append(CLASS_FILE)
    await store.write_documents(room, dict.fromkeys(freed))


async def relabel(store: Store, room: str, locker: str, name: str) -> None:
    """Put its owner's present name on a locker that is about to be freed."""

    def change(stored: bytes | None) -> PackedLocker | None:
        return pack(name, unpack_versions(stored)) if stored else None

    await store.change_locker(room, locker, change)


async def save_code(store: Store, request: SaveCode, now: float) -> Reply:
    versions: list[Version] = []

    def change(stored: bytes | None) -> PackedLocker | None:
        nonlocal versions
        versions = unpack_versions(stored)
        if versions:
            newest = versions[-1]
            if newest.code == request.code or request.base not in (None, newest.number):
                return None
        is_edit = request.base is not None and not request.keep_base
        versions = add_version(versions, request.code, is_edit, now, request.deadline)
        return pack(request.name, versions)

    await store.change_locker(request.room, request.locker, change)
    return Versions(versions[-1:])


async def _list_work(store: Store, members: Members, room: str) -> list[Work]:
    """Return what is in each of a room's lockers, by name, with the freed ones last."""
    labels = await store.locker_labels(room)
    # The roll is read second, so a locker that is made meanwhile is not taken for a freed one.
    await members.catch_up()
    names = {person.locker: person.name for person in members.roll.roster(room)}
    works = []
    for locker, packed in labels.items():
        label = unpack_label(packed)
        works.append(Work(locker, names.get(locker, label.name), locker not in names, label))
    return sorted(
        works, key=lambda work: (work.is_freed, work.name.casefold(), work.label.saved_at)
    )
