"""Each limit in docs/configuration.md: at it, just over it and at ten times it."""

import asyncio
import json
from collections import Counter
from contextlib import closing, nullcontext

import pytest

from snakehall.mistakes import MistakeError
from snakehall.protocols import PROTOCOLS, packet
from snakehall.rooms.commands import Disconnect
from snakehall.rooms.notices import Refusal
from snakehall.server.config import load_config, read_config
from snakehall.storage import sqlite
from snakehall.storage.store import Record, Save
from tests.in_process import TOKEN, until
from tests.rooms.table import Table


@pytest.fixture(params=["at", "over", "tenfold"])
def around(request):
    return lambda limit: {"at": limit, "over": limit + 1, "tenfold": 10 * limit}[request.param]


@pytest.mark.parametrize(
    ("limit", "write", "words"),
    [
        (1024, lambda n: f"[game]\nboard_width = {n}", "board_width"),
        (64, lambda n: "".join(f"[rooms.r{k}]\n" for k in range(n - 6)), "max_rooms"),
        (100, lambda n: f"[game]\nbots = {n}", "0 to 100"),
        (1 << 20, lambda n: "#" * n, "1 MiB"),
    ],
    ids=["board", "rooms", "bots", "file"],
)
def test_the_config(around, tmp_path, limit, write, words):
    (tmp_path / "config.toml").write_text(write(size := around(limit)))
    with pytest.raises(MistakeError, match=words) if size > limit else nullcontext():
        assert load_config(tmp_path / "config.toml").rooms


@pytest.mark.parametrize(
    ("key", "limit", "code"), [("username", 64, "invalid_name"), ("secret", 1024, "malformed")]
)
async def test_a_join(around, host, key, limit, code):
    client = await (await host()).connect()
    answer = await client.join(**{"username": "ana", key: "é" * around(limit)})
    assert answer.get("code") == (code if around(limit) > limit else None)


@pytest.mark.parametrize("path", ["rooms/contest/brains/open", "members/sign-in", "members/rename"])
async def test_a_secret_in_a_request(around, host, path):
    body = {"name": "ana", "secret": "é" * around(1024)}
    response = await (await host()).http.post(f"/api/{path}", json=body)
    assert response.status_code == (400 if around(1024) > 1024 else 404)


@pytest.mark.parametrize(
    ("protocol", "write"),
    [
        ("packet", lambda n: packet.pack(packet.Opcode.HEARTBEAT, bytes(n))),
        ("tictactoe", lambda n: b"ping".ljust(n) + b"\n"),
    ],
)
def test_a_tcp_message(around, protocol, write):
    wire = PROTOCOLS[protocol]
    (heard,) = wire.server(read_config({}).rooms[wire.room], 65_536).receive(write(around(65_536)))
    assert (isinstance(heard, Refusal) and heard.code == "too_big") == (around(65_536) > 65_536)


@pytest.mark.parametrize(
    ("path", "limit"),
    [("/api/rooms/main/pause", 1 << 16), ("/api/inspect", 1 << 19), ("/mcp", 1 << 19)],
)
async def test_a_request_body(around, host, path, limit):
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"} if path == "/mcp" else {})
    headers = {
        "Authorization": f"Bearer {TOKEN}",
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
    }
    server = await host()
    response = await server.http.post(path, content=body.ljust(around(limit)), headers=headers)
    assert response.status_code == (413 if around(limit) > limit else 200)


async def test_connections_and_the_record_of_those_turned_away(around, host):
    server = await host("[server]\nmax_connections = 12")
    clients = await asyncio.gather(*(server.connect() for _ in range(around(12))))
    greetings = Counter([(await client.receive())["type"] for client in clients])
    assert greetings == Counter(hello=12, error=around(12) - 12)
    assert len(await server.admin("GET", "/connections")) == min(around(12), 12 + 100)


async def test_rooms_that_the_host_creates(around, host):
    server = await host("[server]\nmax_rooms = 7")
    for count in range(7, around(7) + 1):
        await server.admin("POST", "/rooms", 409 if count > 7 else 201, name=f"r{count}")
    await until(lambda: len(server.gateway.directory.rooms) == 7)


def test_held_seats(around):
    table = Table("crowns")
    for number in range(around(256)):
        table.join(number, f"name-{number}")
        table.do(number, Disconnect())
    assert len(table.room.seats.by_id) == 256


async def test_results_and_all_time_names(around, tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "MAX_RESULTS", 5)
    monkeypatch.setattr(sqlite, "MAX_ALL_TIME_NAMES", 5)
    with closing(sqlite.SqliteStore(tmp_path, 0)) as store:
        for n in range(around(5)):
            crowns = Counter({f"name-{n}": 1 if n else 2})
            await store.commit(
                [Save("r", b"", crowns, [Record(str(n), "r", "g", "", ())], [], True)]
            )
        kept = [json.loads(record)["id"] for record in await store.records("g")]
        assert kept == [str(n) for n in range(around(5))][-5:]
        best = await store.all_time("r", 10)
        assert (len(best), max(best, key=best.get)) == (5, "name-0")
