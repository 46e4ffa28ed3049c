"""Questions about what has been stored."""

from ..quoting import quote
from ..storage.store import Store
from .messages import (
    Directory,
    Failure,
    ListReplays,
    Query,
    ReadReplay,
    ReadResults,
    ReadStandings,
    Reply,
    Standings,
    Stored,
)


async def answer_query(query: Query, store: Store, directory: Directory) -> Reply:
    match query:
        case ReadStandings():
            names = *directory.rooms, *sorted(directory.closed)
            tables = {name: await store.all_time(name) for name in names}
            return Standings(
                {n: rows for n, rows in tables.items() if rows or n in directory.rooms}
            )
        case ReadResults(games):
            return Stored([record for game in games for record in await store.records(game)])
        case ListReplays(most):
            return Stored([id.encode() for id in await store.replay_ids(most)])
        case ReadReplay(id):
            replay = await store.replay(id)
            return Stored([replay]) if replay else Failure(404, f"There is no replay {quote(id)}.")
