"""The class view, marking again and finding copies, with 20 pupils and with 200."""

import asyncio
import time
from collections import Counter
from collections.abc import Sequence
from statistics import median

import httpx

from snakehall.client.address import read_address
from snakehall.course.challenges import challenges
from snakehall.course.known_code import find_class_copies

from .marking import OWN_OPENING
from .servers import Server, snakehall
from .soak import play_honestly

_WORK = [each.solution for each in list(challenges().values())[6:10]]


async def _timed(client: httpx.AsyncClient, method: str, path: str, **body: object) -> float:
    began = time.monotonic()
    (await client.request(method, path, json=body or None)).raise_for_status()
    return time.monotonic() - began


async def _time_marking(client: httpx.AsyncClient) -> float:
    began = time.monotonic()
    await _timed(client, "POST", "marking", against=["random"], games=4)
    while not (await client.get("marking")).json()["finished"]:
        await asyncio.sleep((time.monotonic() - began) / 10)
    return time.monotonic() - began


async def _measure(pupils: int) -> tuple[float, float]:
    works = {n: _WORK[n % len(_WORK)] + OWN_OPENING.format(number=n) for n in range(pupils)}
    counts = Counter[str]()
    with snakehall("") as server:
        token = (server.data / "admin-token").read_text()
        async with httpx.AsyncClient(
            base_url=f"http://127.0.0.1:{server.port}/api/rooms/contest/",
            headers={"Authorization": f"Bearer {token}"},
            trust_env=False,
        ) as client:
            names = "\n".join(f"Pupil{number} Surname" for number in works)
            rows = (await client.put("class", json={"list": names})).json()["class"]
            for row, code in zip(rows, works.values(), strict=True):
                hers = {"name": row["name"], "secret": row["secret"]}
                await _timed(client, "POST", "brains/save", **hers, code=code)
            address = read_address(f"127.0.0.1:{server.port}")
            playing = asyncio.create_task(play_honestly(address, "honest", counts))
            first_s = await _time_marking(client)
            second_s = median([await _time_marking(client) for _ in range(5)])
            view_s = median([await _timed(client, "GET", "class") for _ in range(21)])
            playing.cancel()
    began = time.monotonic()
    find_class_copies(works)
    copies_s = time.monotonic() - began
    print(
        f"{pupils} pupils: marked in {first_s:.0f} s, {copies_s / first_s:.1%} of it for copies; "
        f"again in {second_s * 1000:.0f} ms; the class view in {view_s * 1000:.1f} ms; main lost "
        f"{counts['ticks lost']} of {counts['ticks']} ticks"
    )
    return second_s, view_s


async def assignments(peers: Sequence[Server]) -> None:
    """marking from the server, with four games against `random`, for 20 pupils and for 200"""
    few, many = await _measure(20), await _measure(200)
    print(f"again: {many[0] / few[0]:.1f} times; the class view: {many[1] / few[1]:.1f} times")
