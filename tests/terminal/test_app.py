import asyncio
from contextlib import asynccontextmanager

import pytest

from snakehall.client.address import read_address
from snakehall.client.session import Session
from snakehall.games.snake.board import Heading
from snakehall.games.snake.hazards import Border
from snakehall.rooms.snake.messages import Respawn
from snakehall.terminal import app
from snakehall.terminal.app import GameApp
from snakehall.terminal.board import OWN_HEAD, SnakeBoard
from snakehall.terminal.replay import ReplaySource
from tests.in_process import listener, until
from tests.storage.test_replays import record


@asynccontextmanager
async def terminal(server, room, name="ana", protocol="native"):
    port = server.ports.get(protocol, server.port)
    session = Session(read_address(f"127.0.0.1:{port}", room, protocol), name)
    inbox = asyncio.Queue()
    running = asyncio.create_task(session.run(inbox.put_nowait))
    try:
        async with GameApp(session, inbox, "").run_test(size=(80, 24)) as pilot:
            await until(
                lambda: server.room(room).seats.playing or (not name and server.gateway.connections)
            )
            yield pilot
    finally:
        running.cancel()


async def shows(pilot, words):
    await until(
        lambda: (
            words in "\n".join(strip.text for strip in pilot.app.screen._compositor.render_strips())
        )
    )


def own_head(pilot):
    board = pilot.app.query_one(SnakeBoard)
    for y in range(board.size.height):
        x = 0
        for text, style, _ in board.render_line(y):
            if OWN_HEAD in (style.color.name, style.bgcolor.name):
                return x - board.size.width // 2, y - board.size.height // 2
            x += len(text)
    return None


@pytest.mark.parametrize("protocol", ["native", "oxidar", "temper", "slash", "packet"])
async def test_steering_and_respawning_on_every_snake_protocol(host, protocol):
    config = '[game]\nrules = "survival"\nfirst_heading = "up"\nfood_count = 0\nseed = 1\n'
    server = await host(config + (listener(protocol, "main") if protocol != "native" else ""))
    game = server.room().game
    async with terminal(server, "main", protocol=protocol) as pilot:
        server.tick()
        await shows(pilot, "▶")
        await pilot.press("A")
        await until(lambda: game.snakes[0].turns == [Heading.LEFT])
        while game.snakes:
            server.tick()
        await shows(pilot, "Space plays again")
        server.tick(5)
        await pilot.press("R" if protocol == "native" else "space")
        await until(lambda: game.snakes)
        await pilot.press("q")
        assert pilot.app.return_code == 0


async def test_the_camera_centres_on_the_head_also_after_a_resize(host):
    server = await host("[game]\nboard_width = 300\nboard_height = 300")
    async with terminal(server, "main", name="[red]x[/]") as pilot:
        server.tick()
        await shows(pilot, "[red]x[/]")
        await shows(pilot, " ms")
        assert own_head(pilot) == (0, 0)
        await pilot.resize_terminal(120, 40)
        assert own_head(pilot) == (0, 0) and pilot.app.query_one(SnakeBoard).size.height == 38


async def test_hazards_are_marked_on_large_cells_and_on_small_ones(host):
    server = await host('[game]\nrules = "royale"\nrestart_pause_ms = 0\nseed = 1')
    async with terminal(server, "main") as pilot:
        server.tick()
        server.room().game.hazards.place(Border(margins=(0, 0, 0, 1)))
        server.tick()
        await shows(pilot, "██//  ")
        await shows(pilot, "♥99")
        await pilot.resize_terminal(80, 10)
        await shows(pilot, "█/ ")


async def test_tictactoe_against_the_bot_with_a_spectator(host):
    server = await host()
    async with terminal(server, "tictactoe") as pilot:
        await shows(pilot, "Waiting for an opponent")
        await pilot.press("B")
        await shows(pilot, "Your turn")
        await pilot.press("up", "enter", "1", "4")
        await shows(pilot, "perfect-bot")
        async with terminal(server, "tictactoe", name=None) as watcher:
            await until(lambda: len(server.gateway.connections) == 2)
            server.tick(room="tictactoe")
            await shows(watcher, "ana vs perfect-bot")


async def test_tictactoe_on_the_line_protocol(host):
    server = await host(listener("tictactoe"))
    async with terminal(server, "tictactoe", protocol="tictactoe") as pilot:
        await shows(pilot, "Waiting for an opponent")
        other = await server.player("bo", "/ws/tictactoe")
        await shows(pilot, "Your turn")
        await pilot.press("5")
        await other.expect(
            "match", where=lambda match: match["board"] == "....x....", past=["waiting"]
        )
        await other.socket.close()
        await shows(pilot, "Your opponent left")
        await pilot.press("space")
        await shows(pilot, "Waiting for an opponent")


async def test_a_replay_steps_both_ways(tmp_path):
    (tmp_path / "r.jsonl.gz").write_bytes(record()[0])
    source, inbox = ReplaySource(tmp_path / "r.jsonl.gz"), asyncio.Queue()
    source.send(Respawn())
    running = asyncio.create_task(source.run(inbox.put_nowait))
    async with GameApp(source, inbox, "").run_test(size=(80, 24)) as pilot:
        await pilot.press("right", "right", "left")
        await shows(pilot, "tick 2  ·  paused")
        await pilot.press("up", "up", "up", "space")
        await shows(pilot, "tick 10030  ·  paused")
    running.cancel()


async def test_a_double_enter_asks_for_no_rematch_and_the_result_outlasts_the_opponent(
    host, monkeypatch
):
    monkeypatch.setattr(app, "REMATCH_AFTER_S", 600)
    server = await host()
    async with terminal(server, "tictactoe") as pilot:
        bo = await server.player("bo", "/ws/tictactoe")
        for key, reply in ("4", 0), ("6", 1):
            await shows(pilot, "Your turn")
            await pilot.press(key)
            await bo.expect("match", where=lambda match: match["turn"] == "o")
            await pilot.press("9")  # out of turn
            await bo.send("click", cell=reply)
            await bo.expect("match")
            await until(lambda reply=reply: pilot.app._match.board[reply] == "o")
        await pilot.press("1", "enter")  # the first is taken
        await shows(pilot, "You win!")
        assert "illegal_move" not in (await server.http.get("/metrics")).text
        await pilot.press("enter")
        await bo.socket.close()
        await shows(pilot, "You win! Your opponent left.")
