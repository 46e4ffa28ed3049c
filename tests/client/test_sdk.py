import asyncio
import socket

import pytest

import snakehall
from snakehall.games.snake.board import Heading
from tests.in_process import start_server, until


async def join(server, **options):
    return await asyncio.to_thread(snakehall.connect, f"127.0.0.1:{server.port}", **options)


async def test_slow_code_gets_the_newest_state_and_can_steer(host):
    server = await host()
    with await join(server, name="ana") as client:
        server.tick(5)
        await until(lambda: [moment.game.tick for moment, _ in client._seat._unseen] == [5])
        game = next(iter(client))
        assert (game.tick, game.body) == (5, tuple(server.room().game.snakes[0].body))
        client.turn("up")
        await until(lambda: server.room().game.snakes[0].turns == [Heading.UP])
        with pytest.raises(ValueError, match="north"):
            client.turn("north")
    assert list(client) == []


async def test_it_respawns_and_reconnects(tmp_path):
    async with start_server("", tmp_path) as server:
        client = await join(server, name="ana", room="survival")
        while server.room("survival").game.snakes:
            server.tick()
        await until(lambda: server.room("survival").game.snakes)
    with client:
        async with start_server("", tmp_path, server.port) as server:
            await until(lambda: server.room("survival").seats.playing)
            server.tick()
            assert (await asyncio.to_thread(next, iter(client))).me.name == "ana"


async def test_it_does_not_fight_for_a_seat_that_was_taken_over(host):
    server = await host()
    with await join(server, name="ana", secret="key") as client:
        await server.player("ana", secret="key")
        with pytest.raises(snakehall.ConnectError, match="taken over"):
            await asyncio.to_thread(list, client)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"name": "taken"}, "already connected"),
        ({"room": "mian"}, "main"),
        ({"name": "a", "room": "tictactoe"}, "not snake"),
    ],
)
async def test_refusals(host, options, words):
    server = await host()
    await server.player("taken")
    with pytest.raises(snakehall.ConnectError, match=words):
        await join(server, **options)


def test_no_server():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(snakehall.ConnectError, match="connection refused"):
            snakehall.connect(f"127.0.0.1:{unused.getsockname()[1]}")
