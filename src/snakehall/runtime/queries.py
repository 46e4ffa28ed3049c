"""Questions about what has been stored."""

import asyncio
from collections.abc import Iterator
from functools import partial

import msgspec

from ..names import name_key
from ..quoting import quote
from ..rooms.all_time import MAX_ALL_TIME_NAMES
from ..rooms.kinds import KINDS
from ..storage.replay_reading import ReplaySummary, summarise
from ..storage.store import ALL_TIME_ROWS, AllTime, Record, Store, StoredReplay
from .messages import (
    Directory,
    Failure,
    ListReplays,
    Names,
    Query,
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

_REMEMBERED_SUMMARIES = 2000


class Queries:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._summaries: dict[StoredReplay, ReplaySummary] = {}
        self._summarising = asyncio.Lock()

    async def answer(self, query: Query, directory: Directory, unsaved: list[Record]) -> Reply:
        match query:
            case ReadStandings():
                return await self._standings(directory)
            case ReadResults(games):
                records = []
                for game in games:
                    records += await self._records(game, unsaved)
                return Stored(records)
            case SearchStore(text):
                return await self._search(text, directory, unsaved)
            case ListReplays():
                return await self._list_replays(query, directory.removed)
            case ReadReplay(id, start):
                piece = await self._store.replay(id, start)
                if start == 0 and not piece:
                    return Failure(404, f"There is no replay {quote(id)}.")
                return Stored([piece])

    async def _standings(self, directory: Directory) -> Standings:
        """Return the best names of every open room, and of every closed room that has any."""
        by_room = {}
        for room in [*directory.rooms, *sorted(directory.closed)]:
            rows = await self._all_time(room, directory.removed)
            if rows or room in directory.rooms:
                by_room[room] = rows
        return Standings(by_room)

    async def _all_time(self, room: str, removed: frozenset[str]) -> list[AllTime]:
        # A removed name may be listed in two spellings that have one key.
        spare_rows = 2 * len(removed)
        rows = await self._store.all_time(room, ALL_TIME_ROWS + spare_rows)
        shown = [row for row in rows if name_key(row.name) not in removed]
        return shown[:ALL_TIME_ROWS]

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
        names: list[str] = []
        for room in {*directory.rooms, *directory.closed}:
            rows = await self._store.all_time(room, MAX_ALL_TIME_NAMES)
            names += await asyncio.to_thread(search, (row.name for row in rows))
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
            summary = await self._summary(replay)
            summaries.append(summary.without(removed))
        return Replays(total, summaries)

    async def _summary(self, replay: StoredReplay) -> ReplaySummary:
        async with self._summarising:
            if replay not in self._summaries:
                if len(self._summaries) >= _REMEMBERED_SUMMARIES:
                    self._summaries.clear()
                self._summaries[replay] = await summarise(replay, self._store)
            return self._summaries[replay]


def _names_in(records: list[bytes]) -> Iterator[str]:
    decoder = msgspec.json.Decoder(Record)
    for record in records:
        for placing in decoder.decode(record).standings:
            yield placing.name
