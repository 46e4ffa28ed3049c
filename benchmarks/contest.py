"""A contest at full speed, beside an ordinary room."""

import asyncio
import statistics
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import msgspec
from msgspec import Struct

from benchmarks.brains import pipe_round_trip_us
from benchmarks.crowd import HANDSHAKE, masked
from benchmarks.soak import play_honestly
from snakehall.client.address import read_address

from .servers import Server, snakehall, spread

ENTRANTS = 100
_CONFIG = "[rooms.contest]\ncontest = true\nmin_move_ms = 5\n"


class _Snake(Struct):
    name: str
    body: list[tuple[int, int]]
    bot: bool = False


class _Heard(Struct):
    type: str
    tick: int = 0
    foods: list[tuple[int, int]] = []
    snakes: list[_Snake] = []


_decode = msgspec.json.Decoder(_Heard).decode


async def _enter(port: int, name: str, counts: Counter[str]) -> None:
    """It heads for food and shuns walls and bodies, as cheaply as it can."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(HANDSHAKE % b"/ws/contest")
    await reader.readuntil(b"\r\n\r\n")
    writer.write(masked(0x81, msgspec.json.encode({"type": "join", "username": name})))
    while True:
        kind, size = await reader.readexactly(2)
        data = await reader.readexactly(
            int.from_bytes(await reader.readexactly(2)) if size == 126 else size
        )
        if kind == 0x89:
            writer.write(masked(0x8A, data))
            continue
        state = _decode(data)
        for x, y in [snake.body[0] for snake in state.snakes if snake.name == name]:
            taken = {cell for s in state.snakes for cell in s.body}
            fx, fy = (state.foods or [(5, 5)])[0]
            costs = [
                (
                    (cx, cy) in taken or not (0 <= cx < 11 and 0 <= cy < 11),
                    abs(cx - fx) + abs(cy - fy),
                )
                for cx, cy in ((x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y))
            ]
            turn = b'{"type": "turn", "dir": %d, "tick": %d}' % (
                costs.index(min(costs)),
                state.tick,
            )
            writer.write(masked(0x81, turn))
            counts["answers"] += 1
            programs = [snake for snake in state.snakes if not snake.bot]
            if programs[0].name == name:  # one program counts for the whole game
                counts["moves"] += len(state.snakes)


@asynccontextmanager
async def _full_speed() -> AsyncIterator[tuple[Server, Counter[str]]]:
    counts = Counter[str]()
    with snakehall(_CONFIG) as server:
        jobs = [_enter(server.port, f"entrant-{n}", counts) for n in range(ENTRANTS)]
        jobs.append(play_honestly(read_address(f"127.0.0.1:{server.port}"), "honest", counts))
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(job) for job in jobs]
            yield server, counts
            for task in tasks:
                task.cancel()
    print(
        f"in main: {counts['ticks']} ticks, {counts['ticks lost']} lost; "
        f"the longest gap was {counts['longest gap, ms']} ms"
    )


async def contest(peers: Sequence[Server]) -> None:
    """the server's CPU for four snakes' turn, with 100 entrants that answer at once"""
    pipes = [pipe_round_trip_us() for _ in range(3)]
    turns = []
    answers = []
    async with _full_speed() as (server, counts):
        await asyncio.sleep(5)
        for _ in range(5):
            cpu_s = server.cpu_s()
            before = counts.copy()
            await asyncio.sleep(6)
            spent_us = (server.cpu_s() - cpu_s) * 1e6
            window = counts - before
            turns.append(4 * spent_us / window["moves"])
            answers.append(4 * spent_us / window["answers"])
    pipe = statistics.median(pipes + [pipe_round_trip_us() for _ in range(2)])
    print(
        f"{spread(turns, 0)} us; the pipes: {pipe:.0f} us; "
        f"{spread([turn / pipe for turn in turns], 1)} times the pipes"
    )
    print(f"not counting the house bots' moves: {spread(answers, 0)} us")


async def contest_soak(peers: Sequence[Server]) -> None:
    """the same for ten minutes"""
    async with _full_speed() as (server, counts):
        print("minute  MiB resident  KB in the data folder  answers")
        for minute in range(1, 11):
            await asyncio.sleep(60)
            print(
                f"{minute:<8}{server.resident_kib() / 1024:<14.1f}"
                f"{server.stored_kb():<23}{counts['answers']}",
                flush=True,
            )
