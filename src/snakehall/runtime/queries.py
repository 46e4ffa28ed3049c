"""Questions about what has been stored."""

import asyncio
from collections.abc import Iterator
from functools import partial

import msgspec

from ..members.roll import Roll
from ..rooms.kinds import KINDS
from ..storage.replay_reading import Outline, ReplaySummary, outline
from ..storage.store import MAX_ALL_TIME_NAMES, Record, Store, StoredReplay
from ..wording.quoting import quote
from .all_time import best_of_all_time, is_a_members
from .messages import (
    Cast,
    Directory,
    Failure,
    ListReplays,
    Names,
    Query,
    ReadCast,
    ReadReplay,
    ReadResults,
    ReadStandings,
    Replays,
    Reply,
    SearchStore,
    Standings,
    Stored,
)
from .name_search import names_like
from .results import as_exported

_REMEMBERED_OUTLINES = 2000


class Queries:
    def __init__(self, store: Store, roll: Roll) -> None:
        self._store = store
        self._roll = roll
        self._outlines: dict[StoredReplay, Outline] = {}
        self._outlining = asyncio.Lock()

    async def answer(self, query: Query, directory: Directory, unsaved: list[Record]) -> Reply:
        match query:
            case ReadStandings():
                return await self._standings(directory)
            case ReadResults(games):
                records = []
                for game in games:
                    records += await self._records(game, unsaved)
                return Stored(await asyncio.to_thread(as_exported, records, self._roll.names()))
            case SearchStore(text):
                return await self._search(text, directory, unsaved)
            case ListReplays():
                return await self._list_replays(query, directory.removed)
            case ReadReplay(id, start):
                piece = await self._store.replay(id, start)
                if start == 0 and not piece:
                    return Failure(404, f"There is no replay {quote(id)}.")
                return Stored([piece])
            case ReadCast(id):
                return self._cast_of(await outline(StoredReplay(id, 0), self._store))

    async def _standings(self, directory: Directory) -> Standings:
        """Return the best names of every open room, and of every closed room that has any."""
        by_room = {}
        for room in [*directory.rooms, *sorted(directory.closed)]:
            roster = self._roll.roster(room)
            rows = await best_of_all_time(self._store, room, roster, directory.removed)
            if rows or room in directory.rooms:
                by_room[room] = rows
        return Standings(by_room)

    async def _records(self, game: str, unsaved: list[Record]) -> list[bytes]:
        """Return a game's stored results, followed by those that the disk has not taken yet."""
        stored = await self._store.records(game)
        waiting = [msgspec.json.encode(record) for record in unsaved if record.game == game]
        if not waiting:
            return stored
        # Some of them may have been saved while the store was being read.
        newest = set(stored[-len(waiting) :])
        return stored + [record for record in waiting if record not in newest]

    async def _search(self, text: str, directory: Directory, unsaved: list[Record]) -> Names:
        search = partial(names_like, text, removed=directory.removed)
        names = [name for each in self._roll.by_id.values() for name in each.all_names]
        for room in {*directory.rooms, *directory.closed}:
            rows = await self._store.all_time(room, MAX_ALL_TIME_NAMES)
            names += await asyncio.to_thread(search, (key for key in rows if not is_a_members(key)))
        for game in {kind.game for kind in KINDS}:
            records = await self._records(game, unsaved)
            names += await asyncio.to_thread(search, _names_in(records))
        return Names(search(names))

    async def _list_replays(self, query: ListReplays, removed: frozenset[str]) -> Replays:
        total, replays = await self._store.replays(query.start, query.most)
        if not query.described:
            return Replays(total, [ReplaySummary(replay.id) for replay in replays])
        summaries = []
        for replay in replays:
            found = await self._outline(replay)
            summaries.append(found.summary_now(self._present_names(found), removed))
        return Replays(total, summaries)

    async def _outline(self, replay: StoredReplay) -> Outline:
        async with self._outlining:
            if replay not in self._outlines:
                if len(self._outlines) >= _REMEMBERED_OUTLINES:
                    self._outlines.clear()
                self._outlines[replay] = await outline(replay, self._store)
            return self._outlines[replay]

    def _cast_of(self, replay: Outline) -> Cast:
        present = self._present_names(replay)
        is_as_played = all(names == [present[id]] for id, names in replay.names.items())
        return Cast({} if is_as_played else present)

    def _present_names(self, replay: Outline) -> dict[str, str]:
        """Return each member's name, or her last one in the replay if she has left its room."""
        roster = self._roll.roster(replay.summary.room)
        return {
            id: roster.name_of(id) if id in roster else names[-1]
            for id, names in replay.names.items()
        }


def _names_in(records: list[bytes]) -> Iterator[str]:
    decoder = msgspec.json.Decoder(Record)
    for record in records:
        for placing in decoder.decode(record).standings:
            yield placing.name
