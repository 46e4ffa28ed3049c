"""The teacher's requests about a contest's class list."""

import hashlib
from collections.abc import Callable

import msgspec
from msgspec import Struct

from ..members.class_list import ClassList, Enrolled
from ..members.locks import make_lock
from ..members.member import Changes, Member
from ..rooms.contest.messages import RemoveEntrant
from ..rooms.contest.room import ContestRoom
from ..runtime.lockers import CLASS_FILE
from ..runtime.messages import (
    Control,
    CopyClassList,
    Done,
    GiveClassList,
    LinkPupil,
    Question,
    RenewSlips,
    Reply,
    Seen,
)
from ..runtime.runtime import Runtime
from ..sheets.questions import QuestionError
from ..storage.store import Store


class ClassFile(Struct, frozen=True):
    """The latest file of a course site's that a room was given. The gradebook is a copy of it."""

    text: str
    answers: dict[str, str]

    def digest(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()[:16]


class ClassLists:
    def __init__(self, runtime: Runtime, store: Store) -> None:
        self._runtime = runtime
        self._members = runtime.members
        self._store = store

    async def give(self, room: ContestRoom, request: GiveClassList) -> Reply:
        file = ClassFile(request.text, request.answers)
        arguments = request.pupils, file.digest(), request.digests, request.answers
        try:
            reply = await self._enrol(
                room, lambda changes: self._of(room).give(*arguments, changes), request.is_preview
            )
        except QuestionError as question:
            return Question(question.key, question.text, question.choices)
        if not request.is_preview and request.pupils[0].site:
            await self._store.write_documents(
                request.room, {CLASS_FILE: msgspec.msgpack.encode(file)}
            )
        return reply

    async def copy(self, room: ContestRoom, request: CopyClassList) -> Reply:
        def decide(changes: Changes) -> list[Enrolled]:
            return self._of(room).copy_from(request.other_room, changes)

        return await self._enrol(room, decide, request.is_preview)

    async def link(self, room: ContestRoom, request: LinkPupil) -> Reply:
        """The name that the list had made for her goes, unless it has been used."""

        def decide(changes: Changes) -> None:
            self._of(room).link(request.listed_name, request.own_name, changes)

        await self._members.change(decide, as_owner_of=request.room)
        await self._store.flush_members()
        stand_in = room.roster.named(request.listed_name)
        if stand_in and stand_in.id in await self._unused(room):
            await self._runtime.answer(Control(request.room, RemoveEntrant(stand_in.name)))
        return Done()

    async def renew_slips(self, room: ContestRoom, request: RenewSlips) -> Reply:
        unused = await self._unused(room)
        members = self._of(room).members().values()
        others = {name for member, _ in members for name in member.lockers} - {request.room}
        used_elsewhere = set[str]().union(*[await self._used_lockers(name) for name in others])

        def has_not_begun(member: Member) -> bool:
            is_only_listed = all(each.listed for each in member.rooms.values())
            return is_only_listed and used_elsewhere.isdisjoint(member.lockers.values())

        def decide(changes: Changes) -> list[dict[str, object]]:
            rows: list[dict[str, object]] = []
            for id, (member, listed) in self._of(room).members().items():
                if id in unused and has_not_begun(member):
                    changes[member.id] = member.given(make_lock(request.digests[len(rows)]))
                    rows.append(_describe(Enrolled(member, listed, is_new=True)))
            return rows

        rows = await self._members.change(decide, as_owner_of=request.room, is_news=True)
        await self._store.flush_members()
        return Seen({"class": rows})

    async def _enrol(
        self, room: ContestRoom, decide: Callable[[Changes], list[Enrolled]], is_preview: bool
    ) -> Seen:
        if is_preview:
            enrolled = decide({})
        else:
            enrolled = await self._members.change(decide, as_owner_of=room.config.name)
            await self._store.flush_members()
        given = {each.member.id for each in enrolled}
        everyone = self._of(room).members().values()
        missing = [member.name for member, _ in everyone if member.id not in given]
        return Seen({"class": list(map(_describe, enrolled)), "missing": missing})

    async def _unused(self, room: ContestRoom) -> set[str]:
        """Return the members who have done nothing here."""
        used = await self._used_lockers(room.config.name)
        playing = room.rows()
        return {
            each.id for each in room.roster if each.locker not in used and each.id not in playing
        }

    async def _used_lockers(self, room: str) -> set[str]:
        used = set(await self._store.locker_labels(room))
        for key in await self._store.document_keys(room):
            locker, _, kind = key.partition("/")
            if kind.startswith(("progress", "entry/")):
                used.add(locker)
        return used

    def _of(self, room: ContestRoom) -> ClassList:
        return ClassList(self._members.roll, self._members.door, room)


def _describe(enrolled: Enrolled) -> dict[str, object]:
    member, listed, is_new = enrolled
    return {
        "name": member.name,
        "full_name": listed.full_name,
        "id": listed.id,
        "email": listed.email,
        "new": is_new,
    }
