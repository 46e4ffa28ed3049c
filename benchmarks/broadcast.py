"""CPU per delivered frame and memory per connection, beside a C send() loop."""

import asyncio
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from .crowd import PLAYERS, ROOM, Crowd
from .servers import Server, running, snakehall, spread

# Each window holds one round of keep-alive pings.
WINDOWS, WINDOW_S = 5, 10


@contextmanager
def c_loop(clients: int, frame_bytes: int) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/floor"
        subprocess.run(
            ["cc", "-O2", "-o", program, Path(__file__).with_name("floor.c")], check=True
        )
        with running(program, str(clients), str(frame_bytes), stdout=subprocess.PIPE) as process:
            assert process.stdout
            yield Server("C send() loop", int(process.stdout.readline()), (process.pid,))


async def compare(servers: Sequence[Server], clients: int, with_floor: bool = True) -> None:
    """All run at the same time, as the machine's speed drifts. Ratios are to the first printed."""
    crowds = {server: Crowd() for server in servers}
    for server, crowd in crowds.items():
        await crowd.gather(server.port, PLAYERS)
    await asyncio.sleep(1)
    with ExitStack() as stack:
        if with_floor:
            floor = stack.enter_context(c_loop(clients, crowds[servers[0]].frame_bytes))
            servers, crowds[floor] = [floor, *servers], Crowd()
            await crowds[floor].gather(floor.port, PLAYERS)
        before = {server: server.resident_kib() for server in servers}
        # In turns, so that no server's sockets are older than another's.
        for size in [*range(100, clients, 100), clients]:
            for server, crowd in crowds.items():
                await crowd.gather(server.port, size)
        await asyncio.sleep(2)
        memory = {s: (s.resident_kib() - before[s]) / (clients - PLAYERS) for s in servers}
        costs = await cost_per_frame(crowds)
        for crowd in crowds.values():
            crowd.leave()

    print(f"{'':22}{'us a frame':22}{'ratio':20}{'KiB a connection':18}frame bytes")
    for server in servers:
        ratios = [
            cost / first for cost, first in zip(costs[server], costs[servers[0]], strict=True)
        ]
        timing = f"{spread(costs[server], 1):22}{spread(ratios):20}"
        print(f"{server.name:22}{timing}{memory[server]:<18.1f}{crowds[server].frame_bytes}")


async def cost_per_frame(crowds: dict[Server, Crowd]) -> dict[Server, list[float]]:
    """In microseconds, for each window."""
    costs: dict[Server, list[float]] = {server: [] for server in crowds}
    for _ in range(WINDOWS):
        before = {server: (server.cpu_s(), crowd.frames) for server, crowd in crowds.items()}
        # The clients never sleep. Otherwise a server would pay for waking them, or not, by the
        # luck of whether its tick overlaps another's.
        end = time.monotonic() + WINDOW_S
        while time.monotonic() < end:
            await asyncio.sleep(0)
        for server, (cpu_s, frames) in before.items():
            costs[server].append((server.cpu_s() - cpu_s) * 1e6 / (crowds[server].frames - frames))
    return costs


async def broadcast(peers: Sequence[Server]) -> None:
    """oxidar, 32 snakes of length 10, 3,000 clients"""
    with snakehall(ROOM) as server:
        await compare([server, *peers], 3000)


async def clients(peers: Sequence[Server]) -> None:
    """the cost of ten times the clients: 300 and 3,000"""
    with snakehall(ROOM) as small, snakehall(ROOM) as large:
        crowds = {small: Crowd(), large: Crowd()}
        await crowds[small].gather(small.port, 300)
        await crowds[large].gather(large.port, 3000)
        costs = await cost_per_frame(crowds)
        for crowd in crowds.values():
            crowd.leave()
    print(
        "CPU:",
        spread([10 * many / few for few, many in zip(costs[small], costs[large], strict=True)]),
        "times",
    )
