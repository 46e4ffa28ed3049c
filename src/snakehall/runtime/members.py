"""This process's copy of the roll, and the one way to change it.

Every runtime holds all the members in memory. A change is decided from that copy, stored, and only
then applied to it. The store refuses a change if another node has written since this one last read,
and the change is then decided again. So every change is made as if there were only one node.
"""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from ..members.door import Door
from ..members.member import Changes, pack, unpack
from ..members.roll import Change, Roll
from ..storage.store import MemberWrite, Store

T = TypeVar("T")


class Members:
    def __init__(self, store: Store, tell_room: Callable[[Change], None]) -> None:
        self.roll = Roll()
        self.door = Door(self.roll)
        self._store = store
        self._tell_room = tell_room
        self._version: int | None = None  # of the store, when it was last read or written
        self._changing = asyncio.Lock()

    async def catch_up(self) -> None:
        """Take in what other nodes have changed."""
        async with self._changing:
            await self._catch_up()

    async def change(
        self, decide: Callable[[Changes], T], as_owner_of: str = "", is_news: bool = False
    ) -> T:
        """Make the changes that `decide` writes, and return what it returns. It may raise.

        A change that is made `as_owner_of` a room fails if this node has lost that room. One that
        `is_news` concerns other rooms, so other nodes are told at once.
        """
        async with self._changing:
            while True:
                version = await self._catch_up()
                changes: Changes = {}
                outcome = decide(changes)
                if not changes:
                    return outcome
                new_ids = [id for id in changes if id not in self.roll.by_id]
                write = MemberWrite(version, _packed(changes), new_ids, as_owner_of, is_news)
                if await self._store.write_members(write):
                    self._version = version + 1
                    self._apply(changes)
                    return outcome

    async def _catch_up(self) -> int:
        news = await self._store.member_news(self._version)
        if self._version is not None and news.version < self._version:
            await self._store.put_members_back(self._version, _packed(dict(self.roll.by_id)))
            news = await self._store.member_news(None)
        changes: Changes = dict.fromkeys(self.roll.by_id) if news.is_everyone else {}
        for id, data in news.members.items():
            changes[id] = unpack(data) if data else None
        self._version = news.version
        if changes:
            self._apply(changes)
        return news.version

    def _apply(self, changes: Changes) -> None:
        for change in self.roll.apply(changes):
            self._tell_room(change)


def _packed(changes: Changes) -> dict[str, bytes]:
    return {id: pack(member) if member else b"" for id, member in changes.items()}
