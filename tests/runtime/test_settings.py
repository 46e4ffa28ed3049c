import json
from contextlib import closing

import msgspec
import pytest

from snakehall.rooms.reading import default_room, read_room
from snakehall.runtime.messages import CloseRoom
from snakehall.runtime.settings import Settings
from snakehall.server.config import read_config
from snakehall.storage.sqlite import SqliteStore


@pytest.fixture
def store(tmp_path):
    with closing(SqliteStore(tmp_path, 0)) as store:
        yield store


async def test_a_rule_that_is_newer_than_a_close_does_not_reopen_the_room(store):
    rooms = read_config({}).rooms
    settings = Settings(rooms, 64, store)
    await settings.change(CloseRoom("race"))
    mark = json.loads((await store.settings())["closed:race"])
    del mark["rules"]["food_min_interval_ms"]  # as if this rule had been added since
    await store.change_settings(lambda _: {"closed:race": json.dumps(mark)})
    assert "race" not in (await settings.directory()).rooms

    rooms = read_config({"rooms": {"race": {"food_min_interval_ms": 5}}}).rooms
    assert (await Settings(rooms, 64, store).directory()).rooms["race"].generation == 1


async def test_a_stored_room_that_cannot_be_read_spares_the_others(store, caplog):
    await store.change_settings(lambda _: {"room:odd": '{"preset": "chess"}'})
    directory = await Settings(read_config({}).rooms, 64, store).directory()
    assert len(directory.rooms) == 6 and "cannot be read" in caplog.text


async def store_room(store, prefix, config, optional=False):
    """Store a setting as the release aab006b wrote it."""
    text = json.dumps(msgspec.to_builtins(config) | {"optional": optional})
    await store.change_settings(lambda _: {prefix + config.name: text})


async def open_rooms(store, document, max_rooms=64):
    return (await Settings(read_config(document).rooms, max_rooms, store).directory()).rooms


async def test_the_default_contest_that_a_release_closed_stays_closed(store):
    await store_room(store, "closed:", default_room("contest"), optional=True)
    assert "contest" not in await open_rooms(store, {})
    assert "contest" in await open_rooms(store, {"rooms": {"contest": {"contest": True}}})


@pytest.mark.parametrize("name", ["contest", "race"])
async def test_a_hosts_room_beats_a_default_room_but_not_one_that_is_asked_for(store, name):
    made = read_room(name, {"rules": "arena", "contest": False}, "", 1024)
    await store_room(store, "room:", made)
    assert (await open_rooms(store, {}))[name] == made
    assert (await open_rooms(store, {"rooms": {name: {}}}))[name] == default_room(name)


async def test_closing_a_hosts_room_does_not_uncover_the_default_room(store):
    await store_room(store, "room:", read_room("contest", {"contest": False}, "", 1024))
    await Settings(read_config({}).rooms, 64, store).change(CloseRoom("contest"))
    assert "contest" not in await open_rooms(store, {})


async def test_max_rooms_hides_no_stored_room(store):
    await store_room(store, "room:", default_room("finals"))
    rooms = await open_rooms(store, {}, max_rooms=6)
    assert list(rooms) == [*read_config({}).rooms, "finals"]
