"""Whatever goes wrong in a room or a task stays there, and the host hears of it."""

import sqlite3
from contextlib import closing

import msgspec
import pytest

from snakehall import tasks
from snakehall.games.snake.engine import SnakeGame
from tests.in_process import TICKS, start_server
from tests.storage.test_saving import CORRIDOR, tick_until_crowned


def fail(*_):
    raise RuntimeError("on purpose")


async def health(server):
    response = await server.http.get("/health")
    return response.status_code, response.text


@pytest.mark.parametrize(
    "junk",
    [b"", b"\xc1", "text", *map(msgspec.msgpack.encode, [(1, {}), (2, {"game": 1}), (99, {})])],
    ids=range(6),
)
async def test_an_unreadable_checkpoint_is_kept_aside_and_its_room_starts_afresh(
    host, tmp_path, caplog, junk
):
    async with start_server("", tmp_path) as server:
        await server.player("bo", "/ws/arena")
    with closing(sqlite3.connect(tmp_path / "snakehall.db")) as database, database:
        database.execute("UPDATE checkpoints SET data = ? WHERE room = 'main'", (junk,))
    server = await host()
    await server.player("ana")
    (kept,) = tmp_path.glob("unreadable-main-*")
    assert kept.read_bytes() == (junk.encode() if isinstance(junk, str) else junk)
    assert (
        str(kept) in caplog.text
        and str(kept) in (await server.admin("GET", "/overview"))["problem"]
    )
    assert str(kept) not in (await server.http.get("/api/rooms")).text
    assert await health(server) == (200, "ok") and server.room("arena").seats.named("bo")


async def test_a_room_that_keeps_failing_is_unhealthy_then_reopened_from_its_checkpoint(host):
    server = await host(CORRIDOR)
    ana = await server.player("ana", secret="key")
    tick_until_crowned(server)
    await ana.expect("crown", past=TICKS)
    server.room().game.step = fail
    server.tick()
    assert await health(server) == (503, "the room main is failing: see the log")
    server.tick(2)
    await server.saved()
    server.tick()
    state = await ana.expect("state", where=lambda state: state["tick"] > 10_000, past=["crown"])
    assert state["snakes"][0]["crowns"] >= 1 and await health(server) == (200, "ok")


async def test_a_room_that_fails_even_then_is_closed_with_a_message(host, monkeypatch):
    server = await host()
    ana, bo = await server.player("ana"), await server.player("bo", "/ws/tictactoe")
    await bo.expect("waiting")
    monkeypatch.setattr(SnakeGame, "step", fail)
    for _ in range(6):
        server.tick()
        await server.saved()
    for client in ana, await server.connect():
        error = await client.expect("error")
        assert error["code"] == "room_closed" and "kept failing" in error["hint"]
    status, text = await health(server)
    assert status == 503 and (await server.admin("GET", "/overview"))["problem"] == text
    await server.admin("POST", "/rooms/main/pause", 503)
    await bo.send("bot")
    await bo.expect("match")
    await server.admin("DELETE", "/rooms/main")
    assert await health(server) == (200, "ok")


async def test_faults_far_apart_and_faults_in_commands_close_nothing(host):
    server = await host("[server]\nkeepalive_s = 0")
    ana, room = await server.player("ana"), server.room()
    room._play = fail
    for _ in range(8):
        await ana.send("respawn")
        await ana.settle()
        room.game.step = fail
        server.tick()
        del room.game.step
        server.tick(55)
    assert server.room() is room and await health(server) == (200, "ok")


async def test_any_fault_in_a_commit_is_reported_and_tried_again(host):
    server = await host(CORRIDOR)
    ana = await server.player("ana")
    server.store._write = fail
    tick_until_crowned(server)
    await ana.expect("crown", past=TICKS)
    assert await health(server) == (503, "scores are not being saved: on purpose")
    del server.store._write
    await server.saved()
    assert await health(server) == (200, "ok")
    assert (await server.http.get("/api/standings")).json()["main"][0]["crowns"] == 1


async def test_a_task_that_fails_is_logged_and_started_again(monkeypatch, caplog):
    monkeypatch.setattr(tasks, "RESTART_S", 0)
    attempts = [None, fail, fail]

    async def job():
        if attempt := attempts.pop():
            attempt()

    await tasks.keep_running("the job", job)
    assert not attempts and caplog.text.count("the job has failed") == 2


async def test_a_room_that_is_slow_to_save_is_saved_less_often_and_tells_nothing_early(host):
    server = await host(CORRIDOR + "food_count = 7\ntick_ms = 10")
    ana, room, saves = await server.player("ana"), server.room(), []

    def slow_checkpoint(take=room.checkpoint):
        server.clock.time += 0.004
        saves.append(room.seats.by_id[0].crowns)
        return take()

    room.checkpoint = slow_checkpoint
    server.tick(100)
    assert len(saves) <= 13 < saves[-1]
    await ana.expect("crown", where=lambda crown: crown["crowns"] == saves[-1], past=TICKS)
    await ana.send("ping")
    await ana.expect("pong", past=TICKS)
