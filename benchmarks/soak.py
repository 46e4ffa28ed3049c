"""Honest players beside every kind of bad client, on every port."""

import asyncio
import gzip
import itertools
import json
import math
import os
import random
import re
import socket
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress

from snakehall.client.address import Address, read_address
from snakehall.client.session import Session
from snakehall.games.snake.board import HEADINGS
from snakehall.protocols.wire import Outbound
from snakehall.replays.state import State
from snakehall.rooms.commands import Join
from snakehall.rooms.notices import Joined
from snakehall.rooms.snake.messages import Turn
from snakehall.rooms.tictactoe.messages import Click

from .crowd import HANDSHAKE, masked
from .servers import Server, snakehall

MINUTES, HONEST = 10, 40
_CONFIG = "max_replay_bytes = 11_000_000\n[game]\nmax_players = 100\nfood_count = 200\n" + "".join(
    f'[[listeners]]\nprotocol = "{name}"\nport = 0\n'
    for name in ("temper", "slash", "packet", "tictactoe")
)
_names = (f"passer-by-{number}" for number in itertools.count())


@asynccontextmanager
async def _connected(at: Address, greet: bool = True) -> AsyncIterator[asyncio.StreamWriter]:
    """A socket that is never read, and ends with no goodbye."""
    reader, writer = await asyncio.open_connection(at.host, at.port, limit=1024)
    try:
        writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
        if greet and at.wire.websocket:
            writer.write(HANDSHAKE % at.wire.client().path(at.room).partition("?")[0].encode())
            await reader.readuntil(b"\r\n\r\n")
        yield writer
    finally:
        writer.transport.abort()


def _framed(at: Address, data: bytes | str | None) -> bytes:
    payload = data.encode() if isinstance(data, str) else data or b""
    return (
        masked(0x81 if isinstance(data, str) else 0x82, payload) if at.wire.websocket else payload
    )


async def churn(at: Address) -> None:
    async with _connected(at) as writer:
        writer.write(_framed(at, at.wire.client().send(Join(next(_names), "secret"))))
        await asyncio.sleep(random.uniform(0, 0.5))


async def stall(at: Address) -> None:
    async with _connected(at) as writer:
        writer.write(_framed(at, at.wire.client().watch()))
        for _ in range(random.randint(1, 20)):  # it keeps talking, so keep-alive won't drop it
            await asyncio.sleep(3)
            if writer.is_closing():
                break
            writer.write(masked(0x8A, b"") if at.wire.websocket else b"")


async def half_handshake(at: Address) -> None:
    async with _connected(at, greet=False) as writer:
        writer.write(HANDSHAKE[: random.randrange(100)])
        await asyncio.sleep(random.uniform(0, 15))


async def flood(at: Address) -> None:
    move = Click(4) if at.wire.name == "tictactoe" else Turn(HEADINGS[0])
    async with _connected(at) as writer:
        writer.write(_framed(at, at.wire.client().send(move)) * 100_000)
        await asyncio.sleep(2)


async def garbage(at: Address) -> None:
    async with _connected(at, greet=random.random() < 0.7) as writer:
        pieces = [random.randbytes(random.randrange(120)) for _ in range(20)]
        writer.write(b"".join(_framed(at, piece) for piece in pieces) + random.randbytes(100))
        await asyncio.sleep(0.5)


def _request(path: str, body: str = "") -> bytes:
    return (
        f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\nHost: {'h' * 253}\r\n"
        "Content-Type: application/json\r\nAccept: application/json, text/event-stream\r\n"
        f"Content-Length: {len(body)}\r\n\r\n{body}"
    ).encode()


def _mcp(tool: str, **arguments: str) -> bytes:
    call = {"name": tool, "arguments": arguments}
    return _request(
        "/mcp", json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})
    )


_ABUSES = (
    _request("/qr/main.svg"),
    _request("/qr/main.svg", json.dumps({"fragment": "x" * 900})),
    _request("/api/inspect", json.dumps({"data": "90" * 65_000, "protocol": "oxidar"})),
    _request("/api/inspect", json.dumps({"data": "ping\n" * 13_000, "protocol": "tictactoe"})),
    _mcp("encode_example", message_type="state", protocol="temper"),
    _mcp("decode_message", data="dcffff" + "01" * 65_000),
    *map(_request, ("/api/replays/big.jsonl", "/api/replays/big.jsonl.gz", "/api/replays.json")),
    *map(
        _request,
        ("/api/rooms", "/docs", "/metrics", "/starters/java.zip", "/static/any/common/site.css"),
    ),
    _request("/health") * 50,
)


async def _abuse_http(at: Address, statuses: Counter[str]) -> None:
    """300 requests of one kind at once, of whose answers only the first line is read."""

    async def ask(request: bytes) -> None:
        with suppress(OSError, TimeoutError):
            reader, writer = await asyncio.open_connection(at.host, at.port, limit=1024)
            try:
                writer.write(request)
                statuses[(await asyncio.wait_for(reader.readline(), 5))[9:12].decode()] += 1
                await asyncio.sleep(1)
            finally:
                writer.transport.abort()

    for request in itertools.cycle(_ABUSES):
        await asyncio.gather(*(ask(request) for _ in range(300)))


async def play_honestly(at: Address, name: str, counts: Counter[str]) -> None:
    session, last_tick, last_at = Session(at, name), 0, math.inf

    def receive(message: Outbound) -> None:
        nonlocal last_tick, last_at
        if isinstance(message, Joined):
            counts["joins"] += 1
        elif isinstance(message, State):
            counts["ticks"] += 1
            counts["ticks lost"] += message.tick - last_tick - 1 if last_tick else 0
            gap_ms = round(max(time.monotonic() - last_at, 0) * 1000)
            counts["longest gap, ms"] = max(counts["longest gap, ms"], gap_ms)
            last_tick, last_at = message.tick, time.monotonic()
            session.send(Turn(random.choice(HEADINGS)))

    await session.run(receive)


async def _hold_rounds(server: Server) -> None:
    token = (server.data / "admin-token").read_text()
    body = '{"seconds": 3, "countdown_s": 0}'
    request = (
        "POST /api/rooms/arena/rounds HTTP/1.1\r\nHost: soak\r\n"
        f"Content-Length: {len(body)}\r\nAuthorization: Bearer {token}\r\n\r\n{body}"
    )
    while True:
        async with _connected(read_address(f"127.0.0.1:{server.port}"), greet=False) as writer:
            writer.write(request.encode())
            await asyncio.sleep(5)


async def soak(peers: Sequence[Server]) -> None:
    """ten minutes of bad clients on every port, beside 40 honest players"""
    honest, visits, statuses = Counter[str](), Counter[str](), Counter[str]()

    async def misbehave(deed: Callable[[Address], Awaitable[None]], at: Address) -> None:
        while True:
            visits[deed.__name__] += 1
            with suppress(OSError, EOFError):
                await deed(at)
            await asyncio.sleep(0.05)

    with snakehall(_CONFIG) as server:
        ports = dict(re.findall(r"(\w+) +\w+://127.0.0.1:(\d+)", server.log.read_text()))
        del ports["at"]  # the web address
        extra_ports = [
            read_address(f"127.0.0.1:{port}", None, name) for name, port in ports.items()
        ]
        jobs = [play_honestly(extra_ports[n % 2], f"honest-{n}", honest) for n in range(HONEST)]
        crew = [churn] * 3 + [stall] * 10 + [half_handshake] * 10 + [flood, garbage, garbage]
        jobs += (misbehave(deed, at) for deed in crew for at in extra_ports)
        jobs.append(_abuse_http(read_address(f"127.0.0.1:{server.port}"), statuses))
        big = server.data / "replays/big.jsonl.gz"
        big.parent.mkdir()
        big.write_bytes(
            gzip.compress(
                b"".join(b'"%b"\n' % os.urandom(500).hex().encode() for _ in range(18_000))
            )
        )
        os.utime(big, (time.time() + 3600,) * 2)  # so that it is never the oldest
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(job) for job in (*jobs, _hold_rounds(server))]
            began = time.monotonic()
            print("minute  MiB resident  open files  log lines  KB of replays  KB of database")
            for minute in range(1, MINUTES + 1):
                await asyncio.sleep(began + 60 * minute - time.monotonic())
                files = sum(len(list(p.glob("fd/*"))) for p in server.processes())
                lines = server.log.read_text().count("\n")
                print(
                    f"{minute:<8}{server.resident_kib() / 1024:<14.1f}{files:<12}{lines:<11}"
                    f"{server.stored_kb('replays/*'):<15}{server.stored_kb('*.db*')}",
                    flush=True,
                )
            for task in tasks:
                task.cancel()
        print(f"bad clients: {dict(visits)}\nhonest players: {dict(honest)}")
        print(f"answers to HTTP abuse: {dict(statuses)}")
        print(f"tracebacks in the log: {server.log.read_text().count('Traceback')}")
