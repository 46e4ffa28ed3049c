"""What --workers and --redis cost."""

import asyncio
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from tempfile import TemporaryDirectory

from redis import Redis

from .broadcast import compare
from .crowd import PLAYERS, ROOM, Crowd
from .servers import Server, running, snakehall

SECONDS = 10


@contextmanager
def _redis() -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = "redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""
    with (
        TemporaryDirectory() as folder,
        running(*command, "--appendonly", "yes", cwd=folder, stdout=subprocess.DEVNULL) as process,
    ):
        while True:
            with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.05)
        yield Server(f"redis://127.0.0.1:{port}", port, (process.pid,))


async def modes(peers: Sequence[Server]) -> None:
    """the broadcast in each mode, counting every process, Redis too"""
    with (
        _redis() as redis,
        snakehall(ROOM, name="one process") as alone,
        snakehall(ROOM, "--workers", "2", name="--workers 2") as workers,
        snakehall(ROOM, "--redis", redis.name, name="--redis, one node") as node,
    ):
        servers = alone, workers, replace(node, pids=node.pids + redis.pids)
        await compare(servers, 3000, with_floor=False)


async def traffic(peers: Sequence[Server]) -> None:
    """Redis's traffic, with 32 snakes of length 10 in each room"""
    config = ROOM + ROOM.replace("game", "rooms.second")
    print("nodes  rooms  spectators  KB/s in  KB/s out")
    for nodes, rooms, spectators in (2, 1, 30), (2, 1, 3000), (4, 1, 3000), (2, 2, 3000):
        with ExitStack() as stack:
            redis = stack.enter_context(_redis())
            crowds = []
            for number in range(nodes):
                node = stack.enter_context(snakehall(config, "--redis", redis.name))
                for room in ("main", "second")[:rooms]:
                    players = 0 if number else PLAYERS
                    crowds.append(Crowd(f"/ws/{room}?encoding=msgpack", players))
                    await crowds[-1].gather(node.port, players + spectators // (nodes * rooms))
            await asyncio.sleep(2)
            with Redis.from_url(redis.name) as client:
                before = client.info("stats")
                await asyncio.sleep(SECONDS)
                after = client.info("stats")
            for crowd in crowds:
                crowd.leave()
        inward, outward = (
            (after[key] - before[key]) / SECONDS / 1000
            for key in ("total_net_input_bytes", "total_net_output_bytes")
        )
        print(f"{nodes:<7}{rooms:<7}{spectators:<12}{inward:<9.0f}{outward:.0f}")
