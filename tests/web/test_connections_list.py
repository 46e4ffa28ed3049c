import pytest

from snakehall.rooms.snake.messages import GameOver
from tests.in_process import TICKS, start_server, until


async def only_row(server):
    (row,) = await server.admin("GET", "/connections")
    return row


def end_game(server, name, sitting_out):
    """Tell an entrant that its game is over, as its room would."""
    for connection in server.gateway.connections.values():
        if connection.seat and connection.seat.name == name:
            connection.tell(GameOver("ladder-1", rank=4, sitting_out=sitting_out))


@pytest.mark.parametrize(
    ("type", "fields", "still_out"),
    [
        ("turn", {"dir": "up"}, False),
        ("leave", {}, False),
        ("respawn", {}, True),
        ("ping", {}, True),
    ],
)
async def test_an_entrant_sits_out_until_it_plays(host, type, fields, still_out):
    server = await host()
    ana = await server.player("ana", "/ws/contest", TICKS)
    assert not (await only_row(server))["sitting_out"]
    end_game(server, "ana", sitting_out=True)
    assert (await only_row(server))["sitting_out"]

    await ana.send(type, **fields)
    await ana.settle()
    assert (await only_row(server))["sitting_out"] == still_out


async def test_a_game_that_counts_ends_the_sitting_out(host):
    server = await host()
    await server.player("ana", "/ws/contest", TICKS)
    end_game(server, "ana", sitting_out=True)
    end_game(server, "ana", sitting_out=False)
    assert not (await only_row(server))["sitting_out"]


async def test_a_spectator_is_watching_until_it_is_refused_or_seated(host):
    server = await host()
    peer = await server.connect()
    assert (await only_row(server))["watching"]
    await peer.join("")
    assert not (await only_row(server))["watching"]
    await peer.join("ana")
    assert not (await only_row(server))["watching"]


async def test_a_spectator_whose_room_closed_was_not_stuck(host):
    server = await host()
    await server.connect()
    await server.admin("DELETE", "/rooms/main")
    await until(lambda: not server.gateway.connections)
    assert (await only_row(server))["watching"]


async def test_whoever_is_turned_away_at_the_door_is_not_watching(host):
    server = await host()
    await (await server.connect("/ws/mian")).close_code()
    assert not (await only_row(server))["watching"]


async def test_someone_who_is_refused_is_listed_with_the_name_that_she_asked_for(host):
    server = await host()
    await server.player("ana")
    await (await server.connect()).join("ana")
    rows = await server.admin("GET", "/connections")
    assert [(row["name"], row["asked_for"]) for row in rows] == [("ana", None), (None, "ana")]


async def test_an_id_from_before_a_restart_is_nobodys(tmp_path):
    async with start_server("", tmp_path) as server:
        await server.player("ana")
        before = await only_row(server)
    async with start_server("", tmp_path) as server:
        await server.player("bo")
        await server.admin("POST", "/kick", 404, id=before["id"], block=True)
