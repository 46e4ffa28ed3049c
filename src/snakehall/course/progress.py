"""How each pupil is getting on: the challenges that she has passed, and her latest trouble.

It is kept beside her code, in the contest where she was working. A pass counts in all her contests.
"""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

import msgspec
from msgspec import Struct

from ..members.roll import Roll
from ..storage.store import Store

_KEPT_ERROR = 1500  # characters


class Pass(Struct, frozen=True):
    at: float  # by the calendar
    is_checked: bool  # or else it is the page's word, since the server had no sandbox

    def joined_with(self, other: "Pass | None") -> "Pass":
        """Return the best of both, so that passing again never makes a pass late."""
        if other is None:
            return self
        return Pass(min(self.at, other.at), self.is_checked or other.is_checked)


class Progress(Struct, omit_defaults=True):
    passes: dict[str, Pass] = {}  # by challenge
    stuck_on: str = ""  # the challenge that she last failed, unless she has passed it
    failures: int = 0  # of that one
    error: str = ""  # of her latest run, if it had one

    def note_trouble(self, error: str, challenge: str) -> None:
        self.error = error[-_KEPT_ERROR:]
        if challenge and challenge not in self.passes:
            self.failures = self.failures + 1 if challenge == self.stuck_on else 1
            self.stuck_on = challenge

    def note_pass(self, challenge: str, new: Pass) -> bool:
        """Return whether this pass is the one that is kept."""
        self.error = ""
        if challenge == self.stuck_on:
            self.stuck_on = ""
            self.failures = 0
        old = self.passes.get(challenge)
        self.passes[challenge] = new.joined_with(old)
        return self.passes[challenge] != old


def passing_code_key(locker: str, challenge: str) -> str:
    return f"{locker}/passed/{challenge}"


class ProgressBook:
    def __init__(self, store: Store, roll: Roll) -> None:
        self._store = store
        self._roll = roll
        # Only the process that runs a room changes its members' progress.
        self._changing = asyncio.Lock()

    async def of_class(self, room: str) -> dict[str, Progress]:
        """Return the progress of each member who has a locker here, by her id in this room."""
        ids = [person.id for person in self._roll.roster(room) if person.locker]
        members = {id: member for id in ids if (member := self._roll.known_as(room, id))}
        stored = await self._read(member.lockers for member in members.values())
        return {id: _join(stored, member.lockers, room) for id, member in members.items()}

    async def read(self, room: str, locker: str) -> Progress:
        """Return what is stored with one locker alone."""
        return (await self._read([{room: locker}])).get(locker, Progress())

    async def passes_of(self, lockers: Mapping[str, str]) -> dict[str, Pass]:
        return _join(await self._read([lockers]), lockers, here="").passes

    async def note_trouble(self, room: str, locker: str, error: str, challenge: str) -> None:
        def change(progress: Progress) -> dict[str, bytes]:
            progress.note_trouble(error, challenge)
            return {}

        await self._change(room, locker, change)

    async def note_pass(self, room: str, locker: str, challenge: str, new: Pass, code: str) -> None:
        def change(progress: Progress) -> dict[str, bytes]:
            is_kept = progress.note_pass(challenge, new)
            return {passing_code_key(locker, challenge): code.encode()} if is_kept else {}

        await self._change(room, locker, change)

    async def _change(
        self, room: str, locker: str, change: Callable[[Progress], dict[str, bytes]]
    ) -> None:
        """`change` returns any other documents, which are stored with the progress."""
        async with self._changing:
            progress = await self.read(room, locker)
            before = msgspec.msgpack.encode(progress)
            documents = change(progress)
            documents[_key(locker)] = msgspec.msgpack.encode(progress)
            if documents[_key(locker)] != before:
                await self._store.write_documents(room, documents)

    async def _read(self, everyones: Iterable[Mapping[str, str]]) -> dict[str, Progress]:
        """Return what is stored with each of these lockers, by the locker's id."""
        by_room = defaultdict(list)
        for lockers in everyones:
            for room, locker in lockers.items():
                by_room[room].append(_key(locker))
        stored = {}
        for room, keys in by_room.items():
            for key, data in (await self._store.documents(room, keys)).items():
                stored[key.partition("/")[0]] = msgspec.msgpack.decode(data, type=Progress)
        return stored


def _key(locker: str) -> str:
    return f"{locker}/progress"


def _join(stored: Mapping[str, Progress], lockers: Mapping[str, str], here: str) -> Progress:
    """Return her progress in one room, with the best and earliest of her passes from all."""
    everywhere = (stored[locker] for locker in lockers.values() if locker in stored)
    passes: dict[str, Pass] = {}
    for progress in everywhere:
        for challenge, each in progress.passes.items():
            passes[challenge] = each.joined_with(passes.get(challenge))
    return msgspec.structs.replace(stored.get(lockers.get(here, ""), Progress()), passes=passes)
