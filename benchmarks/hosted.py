"""A real server that plays entries: what that costs, and whom it keeps waiting."""

import asyncio
import json
import tempfile
import time
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from statistics import fmean, median
from typing import Any

import httpx

from snakehall import read_replay
from snakehall.client.address import read_address
from snakehall.editor.files import examples

from .brains import run_counting_cpu
from .servers import SNAKEHALL, Server, snakehall
from .soak import play_honestly

_EXAMPLES = list(examples().values())
_SHORT_GAMES = "[rooms.contest]\nmax_ticks = 5"
_HOG = """
import time
held = bytearray(400 << 20)
held[::4096] = bytes([1]) * (len(held) // 4096)
def move(game):
    until = time.monotonic() + 0.045
    while time.monotonic() < until:
        sum(range(20_000))
    return game.toward(game.food)
"""


class _Contest:
    def __init__(self, server: Server, client: httpx.AsyncClient) -> None:
        self.server = server
        self.most_mib = 0
        self._client = client

    async def post(self, action: str, name: str, code: str) -> None:
        body = {"name": name, "secret": "key", "code": f"{code}\n# {name}"}
        (await self._client.post(f"brains/{action}", json=body)).raise_for_status()

    async def get(self, view: str) -> Any:
        self.most_mib = max(self.most_mib, self.server.resident_kib() >> 10)
        return (await self._client.get(view)).json()

    async def settle(self, entries: int) -> None:
        for number in range(entries):
            await self.post("enter", f"p{number}", _EXAMPLES[number % len(_EXAMPLES)])
        while sum(row["settled"] for row in (await self.get("contest"))["ladder"]) < entries:
            await asyncio.sleep(2)

    async def time_to_a_rank(self, name: str) -> float:
        began = time.monotonic()
        await self.post("enter", name, _EXAMPLES[1])
        while not (await self.get(f"entrant?name={name}"))["rank"]:
            await asyncio.sleep(0.05)
        return time.monotonic() - began

    async def time_of_a_save(self) -> float:
        waits = []
        for number in range(100):
            began = time.monotonic()
            await self.post("save", "typist", f"# {number}")
            waits.append(time.monotonic() - began)
            await asyncio.sleep(0.05)
        return median(waits)


@asynccontextmanager
async def _contest(config: str = "") -> AsyncIterator[_Contest]:
    with snakehall(config) as server:
        url = f"http://127.0.0.1:{server.port}/api/rooms/contest/"
        async with httpx.AsyncClient(base_url=url, trust_env=False, timeout=600) as client:
            yield _Contest(server, client)


def _tournament_move_us() -> float:
    with tempfile.TemporaryDirectory() as folder:
        names = [f"p{number}" for number in range(len(_EXAMPLES))]
        for name, code in zip(names, _EXAMPLES, strict=True):
            Path(folder, f"{name}.py").write_text(code)
        flags = "--rules", "battle", "--games", "300", "--move-ms", "50", "--json"
        files = [f"{name}.py" for name in names]
        cpu_s, output = run_counting_cpu(*SNAKEHALL, "tournament", *files, *flags, cwd=folder)
        replays = Path(folder, "snakehall-data/replays")
        paths = [replays / f"{id}.jsonl.gz" for id in json.loads(output)["replays"]]
        moves = sum(len(list(read_replay(path, name))) for path in paths for name in names)
    return cpu_s / moves * 1e6


async def _settling() -> None:
    async with _contest() as contest:
        began = time.monotonic()
        await contest.settle(200)
        took_s = time.monotonic() - began
        cpu_s = contest.server.lifetime_cpu_s()
        records = [await contest.get(f"entrant?name=p{number}") for number in range(200)]
        moves = sum(each["games"] * fmean(g["turns"] for g in each["recent"]) for each in records)
        move_us = cpu_s / moves * 1e6
        print(
            f"200 entries settled in {took_s:.0f} s and {contest.most_mib} MiB; a rated move cost "
            f"{move_us:.0f} us, {move_us / _tournament_move_us():.2f} times one in a tournament"
        )
        cpu_s = contest.server.lifetime_cpu_s()
        await asyncio.sleep(30)
        print(f"then it used {(contest.server.lifetime_cpu_s() - cpu_s) / 30:.2%} of a core")


async def _beside_hogs() -> None:
    async with _contest() as contest:
        await contest.time_to_a_rank("warming-up")
        await asyncio.sleep(15)
        idle_rank_s = median([await contest.time_to_a_rank(f"early-{n}") for n in range(5)])
        await asyncio.sleep(30)
        idle_save_s = await contest.time_of_a_save()
        for number in range(20):
            await contest.post("enter", f"hog-{number}", _HOG)

        counts = Counter[str]()
        address = read_address(f"127.0.0.1:{contest.server.port}")
        playing = asyncio.create_task(play_honestly(address, "honest", counts))
        rank_s = [await contest.time_to_a_rank(f"late-{number}") for number in range(5)]
        save_s = await contest.time_of_a_save()
        playing.cancel()
    print(
        f"beside 20 hogs, in {contest.most_mib} MiB: a rank took {median(rank_s):.1f} s (at most "
        f"{max(rank_s):.1f}), {median(rank_s) / idle_rank_s:.1f} times as long; a save took "
        f"{save_s / idle_save_s:.2f} times as long; main lost {counts['ticks lost']} of "
        f"{counts['ticks']} ticks"
    )


async def _growing() -> None:
    costs_s = []
    for entries in 200, 1000:
        async with _contest(_SHORT_GAMES) as contest:
            await contest.settle(entries)
            costs_s.append(contest.server.lifetime_cpu_s())
    print(
        f"in games of five ticks, 1,000 entries took {costs_s[1]:.0f} s of CPU and "
        f"{contest.most_mib} MiB: {costs_s[1] / costs_s[0]:.1f} times the CPU of 200"
    )


async def hosted(peers: Sequence[Server]) -> None:
    """entries that the server plays: beside 20 hogs, 200 until they settle, and then 1,000"""
    await _beside_hogs()
    await _settling()
    await _growing()
