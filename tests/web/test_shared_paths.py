"""Where two kinds of room use one address, the room's own kind decides what it means."""

from functools import partial
from pathlib import Path

import pytest

from tests.forked import script_afresh
from tests.processes import start_process


@pytest.fixture(scope="module")
def http(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rival")
    main = partial(script_afresh, Path(__file__).with_name("rival_kind.py"))
    config = "[rooms.nim]\n[rooms.untouched]\nrules = 'nim'"
    with start_process(folder, config, main=main) as server:
        yield server.http


def test_a_room_gets_its_own_kinds_order(http):
    assert http.post("/api/rooms/nim/speed", json={"stones": 3}).status_code == 200
    assert http.delete("/api/rooms/nim/bots/tall").status_code == 200
    assert http.get("/api/rooms/nim/contest").json() == {"stones": 3, "label": "tall"}

    snake_room = http.post("/api/rooms/main/speed", json={"tick_ms": 50}).json()
    assert snake_room["status"]["tick_ms"] == 50

    assert http.post("/api/rooms/nim/release", json={"stones": 2}).status_code == 200
    assert "Nobody has the name" in http.post("/api/rooms/main/release", json={"name": "bo"}).text

    refused = http.post("/api/rooms/tictactoe/speed", json={"stones": 3})
    assert refused.status_code == 409
    assert refused.json()["error"] == "That is for snake rooms, and this is a tictactoe room."


def test_a_room_shows_only_its_own_kinds_views(http):
    assert http.get("/api/rooms/untouched/contest").json() == {"stones": 7, "label": ""}
    assert "ladder" in http.get("/api/rooms/contest/contest").json()
    assert http.get("/api/rooms/nim/entrant").status_code == 404
    assert http.get("/api/rooms/nim/ladder.csv").status_code == 404
