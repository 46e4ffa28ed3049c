"""Commit, then announce; and what happens when the commit cannot be made."""

import asyncio
import sqlite3
import threading

import pytest

from snakehall.mistakes import MistakeError
from snakehall.runtime import commits
from snakehall.runtime.messages import Describe, Look
from snakehall.storage.folder import occupy
from snakehall.storage.replay_folder import ReplayFolder
from tests.in_process import TICKS, until

# On a board one cell high, a snake eats without steering.
CORRIDOR = (
    "[game]\nboard_width = 8\nboard_height = 1\nsnake_start_length = 1\nsnake_win_length = 2\n"
)


def tick_until_crowned(server):
    seat = server.room().seats.by_id[0]
    before = seat.crowns
    while seat.crowns == before:
        server.tick()


async def test_a_crown_waits_for_its_commit_and_other_rooms_do_not(host):
    server = await host(CORRIDOR)
    ana, bo = await server.player("ana"), await server.player("bo", "/ws/arena")
    disk = threading.Event()
    server.store._writer.submit(disk.wait, 20)
    tick_until_crowned(server)
    server.tick(3)
    await bo.expect(
        "state",
        where=lambda state: state["tick"] == server.room("arena").tick,
        past=["death", "leaderboard"],
    )
    await ana.send("ping")
    assert (await ana.expect("crown", "pong", past=TICKS))["type"] == "pong"
    disk.set()
    await ana.expect("crown", past=TICKS)
    assert (await server.http.get("/api/standings")).json()["main"][0]["name"] == "ana"


async def test_a_disk_that_hangs_does_not_stop_the_game(host, monkeypatch):
    server = await host(CORRIDOR)
    monkeypatch.setattr(commits, "PATIENCE_S", 0.01)
    ana, disk = await server.player("ana"), threading.Event()
    server.store._writer.submit(disk.wait, 20)
    tick_until_crowned(server)
    await ana.expect("crown", past=TICKS)
    assert "not answering" in (await server.http.get("/health")).text
    disk.set()


async def test_a_full_disk_is_reported_and_nothing_is_lost_once_there_is_room(host, caplog):
    server = await host(CORRIDOR + "[rooms.tiny]")
    database = server.store._database
    database.execute("CREATE TABLE ballast (data BLOB)")
    database.execute(
        "CREATE TRIGGER heavy BEFORE INSERT ON checkpoints BEGIN INSERT INTO ballast VALUES "
        "(zeroblob(20000)); END"
    )
    database.execute("PRAGMA max_page_count = 1")
    ana = await server.player("ana")
    await server.admin("POST", "/rooms/main/rounds", seconds=60, countdown_s=0)
    for crowns in 1, 2:
        tick_until_crowned(server)
        assert (await ana.expect("crown", past=TICKS))["crowns"] == crowns
    await server.saved()
    health = await server.http.get("/health")
    assert (health.status_code, health.text) == (
        503,
        "scores are not being saved: database or disk is full",
    )
    assert (await server.admin("GET", "/overview"))["problem"] == health.text
    assert caplog.text.count("Scores are not being saved") == 1

    database.execute("PRAGMA max_page_count = 100000")
    await server.saved()
    assert (await server.http.get("/health")).text == "ok"
    assert (await server.http.get("/api/standings")).json()["main"] == [
        {"name": "ana", "crowns": 2}
    ]
    (id,) = (await server.http.get("/api/replays")).json()
    assert (await server.http.get(f"/api/replays/{id}.jsonl")).text.count('"type":"crown"') == 2


async def test_tictactoe_results_are_stored(host):
    server = await host()
    players = [await server.player(name, "/ws/tictactoe") for name in ("ana", "bo")]
    for n, cell in enumerate([0, 3, 1, 4, 2]):
        await players[n % 2].send("click", cell=cell)
        await players[n % 2].settle()
    await players[0].expect("match", where=lambda match: match["winner"], past=["waiting"])
    (record,) = await server.admin("GET", "/results.json")
    assert [(p["rank"], p["name"]) for p in record["standings"]] == [(1, "ana"), (2, "bo")]
    assert await server.admin("GET", "/results.json?game=snake") == []


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_newer_or_damaged_data_is_refused_and_left_untouched(tmp_path):
    database = sqlite3.connect(tmp_path / "snakehall.db")
    database.executescript("PRAGMA journal_mode = WAL; PRAGMA user_version = 99;")
    database.close()
    for words in "newer Snakehall", "not a database":
        before = contents(tmp_path)
        with pytest.raises(MistakeError, match=words), occupy(tmp_path):
            pass
        assert contents(tmp_path) == before
        (tmp_path / "snakehall.db").write_text("a shopping list" * 100)


@pytest.mark.parametrize("page", range(1, 10))
def test_damage_to_any_table_is_found_before_serving(tmp_path, page):
    with occupy(tmp_path):
        pass
    with (tmp_path / "snakehall.db").open("r+b") as file:
        file.seek(page * 4096)
        file.write(b"x" * 4096)
    before = contents(tmp_path)
    with pytest.raises(MistakeError, match=r"damaged|malformed"), occupy(tmp_path):
        pass
    assert contents(tmp_path) == before


async def test_http_shows_no_score_before_its_commit(host):
    server = await host(CORRIDOR)
    await server.player("ana")
    await server.admin("POST", "/rooms/main/rounds", countdown_s=0)
    disk = threading.Event()
    server.store._writer.submit(disk.wait, 20)
    tick_until_crowned(server)
    asked = [asyncio.create_task(server.runtime.answer(ask("main"))) for ask in (Describe, Look)]
    await server.runtime.answer(Describe("arena"))
    assert (await server.http.get("/api/standings")).json()["main"] == []
    assert not any(task.done() for task in asked)
    disk.set()
    info, seen = await asyncio.gather(*asked)
    assert info.status.round.leaders[0].crowns == seen.state.snakes[0].crowns == 1


async def test_a_long_listing_of_replays_holds_up_no_commit(host, monkeypatch):
    server, began, listed = await host(CORRIDOR), threading.Event(), threading.Event()
    monkeypatch.setattr(commits, "PATIENCE_S", 60)
    monkeypatch.setattr(
        ReplayFolder, "_newest_first", lambda _: began.set() or listed.wait(30) * []
    )
    ana = await server.player("ana")
    listing = asyncio.create_task(server.http.get("/api/replays"))
    await until(began.is_set)
    await server.admin("POST", "/rooms/main/rounds", countdown_s=0)
    tick_until_crowned(server)
    await ana.expect("crown", past=TICKS)
    assert not listing.done()
    listed.set()
    await listing
