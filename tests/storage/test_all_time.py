"""Every store ranks all-time crowns in the same order."""

from collections import Counter
from contextlib import closing

import pytest

from snakehall.rooms.config import ConfiguredRooms
from snakehall.rooms.roster import Person, Roster
from snakehall.runtime.all_time import CrownCounter, best_of_all_time
from snakehall.storage import leases, sqlite
from snakehall.storage.redis import RedisStore, connect
from snakehall.storage.store import AllTime, Save

# In order of code point. The last two would swap in UTF-16.
NAMES = ["Zed", "ana", "anabel", "bo", "cy", "di", "zoë", "émile", "Юля", "李", "\uff5a", "🐍"]


def save_of(crowns):
    return Save("main", b"", Counter(crowns), records=[], replays=[], urgent=True)


@pytest.fixture(params=["sqlite", pytest.param("redis", marks=pytest.mark.needs("redis-server"))])
async def stored(request, tmp_path):
    """Gives a store, and a function that commits a save to it."""
    if request.param == "sqlite":
        with closing(sqlite.SqliteStore(tmp_path, 0)) as store:
            yield store, lambda save: store.commit([save])
        return
    async with connect(request.getfixturevalue("redis_server").url) as client:
        node = leases.Leases(client, ConfiguredRooms({}, asked_for=()), 0)
        await node.begin()
        await node.beat(["main"])
        await node.claim("main")
        store = RedisStore(client, node)
        yield store, lambda save: client.execute_command(*node.write("main", save=save))


async def best_names(store, rows):
    crowns = await store.all_time("main", rows)
    return sorted(crowns, key=lambda name: (-crowns[name], name))


async def test_tied_names_are_in_order_wherever_the_cut_falls(stored):
    store, commit = stored
    assert await best_names(store, 10) == []
    await commit(save_of(dict.fromkeys(NAMES, 2) | {"yan": 3, "xi": 3, "Abe": 1}))
    ranking = ["xi", "yan", *NAMES, "Abe"]
    for rows in range(1, len(ranking) + 2):
        assert await best_names(store, rows) == ranking[:rows]


async def test_a_members_crowns_are_added_to_those_of_her_names_earlier_owners(stored):
    store, commit = stored
    roster = Roster()
    roster.add(Person("1", "Abe"))
    await commit(save_of(dict.fromkeys(NAMES, 3) | {"Abe": 2}))
    await commit(save_of(CrownCounter(roster, []).count(["1", "1"])))
    best = await best_of_all_time(store, "main", roster, removed=frozenset())
    assert best[:2] == [AllTime("Abe", 4), AllTime("Zed", 3)]
    assert len(best) == 10


async def test_the_cap_forgets_the_names_that_rank_last(stored, monkeypatch):
    store, commit = stored
    monkeypatch.setattr(sqlite, "MAX_ALL_TIME_NAMES", 10)
    monkeypatch.setattr(leases, "MAX_ALL_TIME_NAMES", 10)
    await commit(save_of(dict.fromkeys(NAMES, 2) | {"yan": 3, "Abe": 1}))
    assert await best_names(store, 100) == ["yan", *NAMES[:9]]


async def test_crowns_move_between_names_and_whoever_claims_the_room_is_told(stored):
    store, commit = stored
    await commit(save_of({"ana": 2, "bo": 3}))
    await commit(save_of({"ana": -2, "Anna": 2, "bo": -1, "李": 1, "cy": 0}))
    claim = await store.claim("main")
    assert dict(claim.crowns) == {"Anna": 2, "bo": 2, "李": 1}
