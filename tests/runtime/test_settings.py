import json
from contextlib import closing

import pytest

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
