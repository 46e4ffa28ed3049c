"""Questions about what has been stored."""

import asyncio

import msgspec

from ..names import name_key
from ..quoting import quote
from ..storage.replay_reading import ReplaySummary, summarise
from ..storage.store import ALL_TIME_ROWS, AllTime, Record, Store, StoredReplay
from .messages import (
    Directory,
    Failure,
    ListReplays,
    Query,
    ReadReplay,
    ReadResults,
    ReadStandings,
    Replays,
    Reply,
    Standings,
    Stored,
)

_REMEMBERED_SUMMARIES = 2000


class Queries:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._summaries: dict[StoredReplay, ReplaySummary] = {}
        self._summarising = asyncio.Lock()

    async def answer(self, query: Query, directory: Directory, unsaved: list[Record]) -> Reply:
        match query:
            case ReadStandings():
                names = *directory.rooms, *sorted(directory.closed)
                tables = {name: await self._all_time(name, directory.removed) for name in names}
                return Standings({n: t for n, t in tables.items() if t or n in directory.rooms})
            case ReadResults(games):
                return Stored([r for game in games for r in await self._records(game, unsaved)])
            case ListReplays(start, most, described):
                total, replays = await self._store.replays(start, most)
                if not described:
                    return Replays(total, [ReplaySummary(each.id) for each in replays])
                summaries = [await self._summary(each) for each in replays]
                return Replays(total, [each.without(directory.removed) for each in summaries])
            case ReadReplay(id, start):
                piece = await self._store.replay(id, start)
                missing = Failure(404, f"There is no replay {quote(id)}.")
                return Stored([piece]) if piece or start else missing

    async def _all_time(self, room: str, removed: frozenset[str]) -> list[AllTime]:
        # A name may be listed in two spellings that have one key.
        rows = await self._store.all_time(room, ALL_TIME_ROWS + 2 * len(removed))
        return [row for row in rows if name_key(row.name) not in removed][:ALL_TIME_ROWS]

    async def _records(self, game: str, unsaved: list[Record]) -> list[bytes]:
        stored = await self._store.records(game)
        waiting = [msgspec.json.encode(record) for record in unsaved if record.game == game]
        saved_meanwhile = set(stored[-len(waiting) :] if waiting else ())
        return stored + [record for record in waiting if record not in saved_meanwhile]

    async def _summary(self, replay: StoredReplay) -> ReplaySummary:
        async with self._summarising:
            if replay not in self._summaries:
                if len(self._summaries) >= _REMEMBERED_SUMMARIES:
                    self._summaries.clear()
                self._summaries[replay] = await summarise(replay, self._store)
            return self._summaries[replay]
