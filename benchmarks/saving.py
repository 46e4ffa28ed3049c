"""A class that types, beside an ordinary room."""

import asyncio
import statistics
import time
from collections import Counter
from collections.abc import Sequence

import httpx

from snakehall.client.address import read_address

from .servers import Server, snakehall
from .soak import play_honestly

PUPILS = 40
_SECONDS = 30
_SAVE_EVERY_S = 0.5  # more often than the page does
_LINES = 200


async def _type(port: int, name: str, waits_ms: list[float]) -> None:
    code = "".join(f"line_{number} = 'some code of a usual width'\n" for number in range(_LINES))
    version = 0
    async with httpx.AsyncClient(trust_env=False, verify=False) as client:
        while True:
            # Every tenth save has no base, and so makes the history longer.
            base = version if version % 10 else None
            code += "#"
            body = {"name": name, "secret": "key", "code": code, "base": base}
            began = time.monotonic()
            url = f"http://127.0.0.1:{port}/api/rooms/contest/brains/save"
            response = await client.post(url, json=body)
            waits_ms.append((time.monotonic() - began) * 1000)
            version = response.raise_for_status().json()["version"]
            await asyncio.sleep(_SAVE_EVERY_S)


async def saving(peers: Sequence[Server]) -> None:
    """40 pupils who save their code twice a second, beside a game in main"""
    counts = Counter[str]()
    waits_ms: list[float] = []
    with snakehall("") as server:
        jobs = [_type(server.port, f"pupil-{number}", waits_ms) for number in range(PUPILS)]
        jobs.append(play_honestly(read_address(f"127.0.0.1:{server.port}"), "honest", counts))
        cpu_s = server.cpu_s()
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(job) for job in jobs]
            await asyncio.sleep(_SECONDS)
            for task in tasks:
                task.cancel()
        share = (server.cpu_s() - cpu_s) / _SECONDS
    print(
        f"{len(waits_ms)} saves took {statistics.median(waits_ms):.0f} ms each, and {share:.0%} of "
        f"a core; in main: {counts['ticks']} ticks, {counts['ticks lost']} lost; "
        f"the longest gap was {counts['longest gap, ms']} ms"
    )
