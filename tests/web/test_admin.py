import csv
import io
import re

import pytest
from prometheus_client.parser import text_string_to_metric_families

from snakehall.web import admin, api, replays
from tests.in_process import TOKEN, names, start_server
from tests.test_docs import ROOT


async def test_every_admin_route_refuses_a_missing_or_wrong_token(host):
    server, manual = await host(), (ROOT / "docs/http-api.md").read_text()
    wrong = [
        {},
        *(
            {"Authorization": v}
            for v in ("Bearer", f"Bearer {TOKEN}x", f"Basic {TOKEN}", b"Bearer \xff")
        ),
    ]
    assert admin.ROUTES[1:] == admin.GUARDED
    assert all(route.methods <= {"GET", "HEAD"} for route in api.ROUTES + replays.ROUTES)
    for route in admin.GUARDED:
        (method,) = route.methods - {"HEAD"}
        assert f"`{method} {route.path}`" in manual
        for headers in wrong:
            path = re.sub(r"{\w+}", "main", route.path) + f"?token={TOKEN}"
            assert (await server.http.request(method, path, headers=headers)).status_code == 401


async def test_each_room_gives_its_kind(host):
    server = await host()
    public = (await server.http.get("/api/rooms")).json()
    overview = await server.admin("GET", "/overview")
    for rooms in public, overview["rooms"]:
        kinds = {room["name"]: room["kind"] for room in rooms}
        assert kinds["main"] == "snake"
        assert kinds["race"] == "snake"
        assert kinds["tictactoe"] == "tictactoe"
        assert kinds["contest"] == "contest"


async def test_a_round_is_exported_safely(host):
    server = await host()
    player = await server.player('=HYPERLINK("x"),é')
    await server.admin("POST", "/rooms/main/rounds", seconds=1, countdown_s=0)
    await server.admin("POST", "/rooms/main/rounds", 409)
    server.tick(6)
    result = await player.expect("result", past=["state"])
    (row,) = csv.DictReader(
        io.StringIO((await server.admin("GET", "/results.csv")).decode("utf-8-sig"))
    )
    assert (row["id"], row["name"], row["crowns"], row["rank"]) == (
        result["id"],
        '\'=HYPERLINK("x"),é',
        "0",
        "1",
    )
    (record,) = await server.admin("GET", "/results.json")
    assert record["standings"] == result["standings"]


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("/rooms/main/rounds", {"seconds": "long"}, 400, "seconds must be"),
        ("/rooms/main/rounds", {"secs": 3}, 400, 'Did you mean "seconds"'),
        ("/rooms/mian/rounds", {}, 404, '"main"'),
        ("/rooms/tictactoe/rounds", {}, 409, "snake rooms"),
        ("/rooms/main/bots", {"name": "../brain.py"}, 400, '"careful"'),
        ("/rooms/main/speed", {"tick_ms": 0}, 400, "tick_ms"),
        ("/rooms/main/release", {"name": "nobody"}, 409, "Nobody"),
        ("/rooms", {"name": "main"}, 409, "already"),
        ("/rooms", {"name": "big", "board_width": 2000}, 400, "max_board_side"),
        ("/rooms", {"name": "seventh"}, 409, "max_rooms"),
        ("/kick", {"name": "nobody"}, 404, "Nobody"),
    ],
)
async def test_mistakes(host, path, body, status, words):
    server = await host("[server]\nmax_rooms = 6")
    assert words in (await server.admin("POST", path, status, **body))["error"]


@pytest.mark.parametrize(
    ("path", "body", "opening"),
    [
        ("/rooms/main/rounds", {"seconds": "long"}, "The request's seconds must be a number"),
        ("/rooms/main/rounds", {"secs": 3}, 'The request has no key "secs".'),
        ("/kick", {"block": 3}, "The request's block must be true or false"),
        ("/rooms", {"name": "a", "seed": "x"}, "The room's seed must be a whole number"),
        ("/rooms", {"name": "a", "contest": 1}, "The room's contest must be true or false"),
        ("/rooms", {"name": "a", "board_width": 2000}, "The room's board_width is 2000"),
        ("/rooms", {"name": "a", "board_width": 3}, "The room cannot be played: snake_start"),
        ("/rooms", {"name": "a", "contest": True, "on_win": "reborn"}, "The room's on_win cannot"),
        (
            "/rooms",
            {"name": "a", "contest": True, "rules": "crowns"},
            "The room cannot be played: a contest needs",
        ),
    ],
)
async def test_a_mistake_is_told_in_a_whole_sentence(host, path, body, opening):
    server = await host()
    refusal = await server.admin("POST", path, 400, **body)
    assert refusal["error"].startswith(opening)


async def test_pause_step_speed_and_bots_while_the_server_is_full(host):
    server = await host("[server]\nmax_connections = 1")
    watcher = await server.connect()
    await server.admin("POST", "/rooms/main/speed", tick_ms=50)
    assert (await server.admin("POST", "/rooms/main/bots", name="greedy"))["bots"] == [
        "greedy-bot-1"
    ]
    await server.admin("POST", "/rooms/main/step")
    server.clock.advance(5)
    await server.admin("DELETE", "/rooms/main/bots/greedy")
    await server.admin("POST", "/rooms/main/resume")
    server.clock.advance(0.5)
    states = [await watcher.expect("state") for _ in range(11)]
    assert [(s["status"]["paused"], names(s)) for s in states[:2]] == [
        (True, ["greedy-bot-1"]),
        (False, []),
    ]
    assert server.room().tick == 11


async def test_rooms_are_created_and_closed_for_good(tmp_path):
    async with start_server("", tmp_path) as server:
        await server.admin("POST", "/rooms", 201, name="finals", rules="race", board_width=40)
        await server.player("ana", "/ws/finals")
        racer = await server.player("bo", "/ws/race")
        await server.admin("POST", "/rooms/race/rounds", countdown_s=0)
        server.tick()
        await server.admin("DELETE", "/rooms/race")
        assert await racer.expect("result", past=["state"])
        assert (await racer.expect("error", past=["state"]))["code"] == "room_closed"
    async with start_server("", tmp_path) as server:
        rooms = {room["name"]: room for room in (await server.admin("GET", "/overview"))["rooms"]}
        assert "race" not in rooms and rooms["finals"]["held"] == ["ana"]
        assert [record["room"] for record in await server.admin("GET", "/results.json")] == ["race"]
        await server.admin("POST", "/rooms", 201, name="race")
        await server.player("bo", "/ws/race")


async def test_kick_release_block_and_unblock(host):
    server = await host()
    ana, bo = await server.player("ana", secret="lost"), await server.player("bo")
    await server.admin("POST", "/kick", name="ana")
    assert (await ana.expect("error"))["code"] == "kicked"
    await server.admin("POST", "/rooms/main/release", name="ana")
    await server.player("ana", secret="new")
    (found,) = (c for c in await server.admin("GET", "/connections") if c["name"] == "bo")
    await server.admin("POST", "/kick", id=found["id"], block=True)
    assert await bo.close_code() == 1008 and not server.gateway.connections
    assert (await (await server.connect()).receive())["code"] == "blocked"
    await server.admin("DELETE", "/blocked/127.0.0.1")
    await server.player("bo")


async def test_the_host_sees_who_is_stuck_and_why_and_so_do_the_metrics(host):
    server = await host()
    stuck, gone = await server.connect("/"), await server.connect("/ws/mian")
    await stuck.send("join", name="ana")
    await stuck.expect("error")
    await gone.close_code()
    (connection,) = server.gateway.connections.values()
    server.tick(2)
    connection.pause_writing()
    server.tick(3)
    first, second = await server.admin("GET", "/connections")
    assert (first["protocol"], first["name"], first["lag_ms"]) == ("oxidar", None, 600)
    assert 'needs "username"' in first["last_refusal"]["hint"]
    assert (second["open"], second["last_refusal"]["code"]) == (False, "unknown_room")

    families = text_string_to_metric_families((await server.http.get("/metrics")).text)
    samples = {
        (s.name.removeprefix("snakehall_"), *s.labels.values()): s.value
        for f in families
        for s in f.samples
    }
    assert samples["connections", "oxidar"] == samples["refusals_total", "malformed"] == 1
    assert (samples[("frames_sent_total",)], samples[("frames_skipped_total",)]) == (2, 3)
    assert (
        samples["tick_seconds_count", "main"] == samples["tick_lateness_seconds_count", "main"] == 5
    )


async def test_a_room_that_nobody_could_win_is_not_made_but_one_that_exists_opens(host):
    server = await host("[rooms.old]\nfood_count = 0")
    refused = await server.admin("POST", "/rooms", 400, name="new", food_count=0)
    assert "at least 1 food" in refused["error"]
    await server.player("ana", "/ws/old")
    await server.admin("POST", "/rooms", 201, name="new", rules="constrictor")
