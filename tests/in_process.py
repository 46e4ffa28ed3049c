"""A whole server in the test's process, and clients that share no code with it."""

import asyncio
import json
import socket
import tomllib
from contextlib import AsyncExitStack, asynccontextmanager

import httpx
import msgspec
import websockets

from snakehall.backplane.local import LocalBackplane
from snakehall.server.assembly import open_runtime
from snakehall.server.config import read_config
from snakehall.server.front import open_front
from snakehall.server.ports import bind_ports, port_of
from snakehall.storage.sqlite import SqliteStore
from tests.fake_clock import FakeClock

PATIENCE_S = 20
TOKEN = "test-token-0123456789"


async def until(condition):
    async with asyncio.timeout(PATIENCE_S):
        while not (result := condition()):
            await asyncio.sleep(0.002)
    return result


# What a room that is playing sends all the time.
TICKS = ("state", "delta", "leaderboard", "matches")


class Peer:
    """A WebSocket client of `native` or `oxidar`."""

    def __init__(self, socket, binary, routine):
        self.socket = socket
        self.binary = binary
        self.routine = routine
        self._greeted = False

    async def send(self, type, **fields):
        message = {"type": type, **fields}
        await self.socket.send(
            msgspec.msgpack.encode(message) if self.binary else json.dumps(message)
        )

    async def receive(self):
        async with asyncio.timeout(PATIENCE_S):
            data = await self.socket.recv()
        self._greeted = True
        return json.loads(data) if isinstance(data, str) else msgspec.msgpack.decode(data)

    async def expect(self, *types, where=lambda message: True, past=()):
        """The next message of these types that fits. Any type that was not named fails the test.

        Only a first `hello` needs no naming, and the `routine` of a server on a real clock.
        """
        allowed = {*types, *past, *self.routine, *(() if self._greeted else ["hello"])}
        async with asyncio.timeout(PATIENCE_S):
            while (message := await self.receive())["type"] not in types or not where(message):
                assert message["type"] in allowed, f"{message} came while waiting for {types}"
        return message

    async def join(self, username, **fields):
        await self.send("join", username=username, **fields)
        return await self.expect("joined", "error")

    async def settle(self):
        """Returns once the server has read all that was sent."""
        await (await self.socket.ping())

    async def close_code(self):
        async with asyncio.timeout(PATIENCE_S):
            try:
                while True:
                    await self.socket.recv()
            except websockets.ConnectionClosed:
                return self.socket.close_code


async def connect(url, routine=(), **options):
    socket = await websockets.connect(
        url,
        proxy=None,
        ping_interval=None,
        max_size=None,
        max_queue=None,
        close_timeout=0.2,
        **options,
    )
    return Peer(socket, binary="/ws/" not in url or "msgpack" in url, routine=routine)


def names(state):
    return [snake["name"] for snake in state["snakes"]]


class Server:
    def __init__(self, ports, clock, runtime, gateway):
        self.port = port_of(ports.main)
        self.health_port = port_of(ports.health)
        self.ports = {listener.protocol: listener.port for listener in ports.listeners}
        self.clock, self.runtime, self.gateway = clock, runtime, gateway
        self.http = httpx.AsyncClient(
            base_url=f"http://127.0.0.1:{self.port}", trust_env=False, verify=False
        )
        self.clients = []

    async def admin(self, method, path, status=200, **body):
        response = await self.http.request(
            method, f"/api{path}", json=body or None, headers={"Authorization": f"Bearer {TOKEN}"}
        )
        assert response.status_code == status, response.text
        return response.json() if "json" in response.headers["content-type"] else response.content

    async def saved(self):
        await self.gateway.backplane.commits.flush()

    def room(self, name="main"):
        return self.runtime.runners[name].room

    def tick(self, count=1, room="main"):
        self.clock.advance(count * getattr(self.room(room), "period_ms", 100) / 1000)

    async def connect(self, path="/ws/main", port=None, **options):
        peer = await connect(f"ws://127.0.0.1:{port or self.port}{path}", **options)
        self.clients.append(peer.socket)
        return peer

    async def player(self, name, path="/ws/main", routine=(), **fields):
        peer = await self.connect(path, routine=routine)
        assert (await peer.join(name, **fields))["type"] == "joined"
        return peer

    async def tcp(self, protocol=None, receive_buffer=None):
        raw = socket.socket()
        if receive_buffer:
            raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
        raw.connect(("127.0.0.1", self.ports[protocol] if protocol else self.port))
        reader, writer = await asyncio.open_connection(sock=raw)
        self.clients.append(writer)
        return reader, writer

    async def raw_websocket(self, path="/ws/main"):
        """One that reads nothing and answers nothing unless the test does."""
        reader, writer = await self.tcp(receive_buffer=4096)
        writer.write(
            f"GET {path} HTTP/1.1\r\nHost: test\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
            "Sec-WebSocket-Version: 13\r\n\r\n".encode()
        )
        await reader.readuntil(b"\r\n\r\n")
        return reader, writer


def client_frame(payload, first_byte=0x81):
    assert len(payload) < 126
    return bytes([first_byte, 0x80 | len(payload), 0, 0, 0, 0]) + payload


async def read_frame(reader):
    first, length = await reader.readexactly(2)
    if length >= 126:
        length = int.from_bytes(await reader.readexactly(2 if length == 126 else 8))
    return first & 0x0F, await reader.readexactly(length)


def listener(protocol, room=None):
    return f'[[listeners]]\nprotocol = "{protocol}"\nport = 0\n' + (
        f'room = "{room}"\n' if room else ""
    )


@asynccontextmanager
async def start_server(toml, folder, port=0):
    document = {"listeners": [], **tomllib.loads(toml)}
    config = read_config(document, {"host": "127.0.0.1", "port": port, "health_port": 0})
    ports, clock = bind_ports(config), FakeClock()
    store = SqliteStore(folder, config.server.max_replay_bytes)
    async with AsyncExitStack() as stack:
        stack.callback(store.close)
        runtime = stack.enter_context(open_runtime(config, store, clock))
        gateway = await stack.enter_async_context(
            open_front(config, ports, LocalBackplane(runtime, store), clock, TOKEN, folder)
        )
        server = Server(ports, clock, runtime, gateway)
        server.store = store
        try:
            yield server
        finally:
            await server.http.aclose()
            for client in server.clients:
                client.transport.abort()
