"""Whether the tick holds under load, by the server's own metrics."""

import asyncio
import http.client
from collections.abc import Sequence

from prometheus_client.parser import text_string_to_metric_families

from snakehall.client.address import read_address
from snakehall.stress.run import stress

from .crowd import ROOM, Crowd
from .engine import CROWDED
from .servers import Server, snakehall

SECONDS = 30


def _metrics(server: Server) -> dict[tuple[str, str], float]:
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", "/metrics")
    families = text_string_to_metric_families(connection.getresponse().read().decode())
    samples = (
        s for family in families for s in family.samples if s.labels.get("room", "main") == "main"
    )
    return {(s.name.removeprefix("snakehall_"), s.labels.get("le", "")): s.value for s in samples}


async def _watch(server: Server) -> None:
    before, cpu_s = await asyncio.to_thread(_metrics, server), server.cpu_s()
    await asyncio.sleep(SECONDS)
    after, cpu_s = await asyncio.to_thread(_metrics, server), server.cpu_s() - cpu_s
    grown = {key: value - before.get(key, 0) for key, value in after.items()}
    ticks = grown["tick_lateness_seconds_count", ""]
    p99 = next(
        le
        for (name, le), n in grown.items()
        if name == "tick_lateness_seconds_bucket" and n >= 0.99 * ticks
    )
    print(
        f"{ticks:.0f} ticks in {SECONDS} s; p99 lateness under {float(p99) * 1000:g} ms; "
        f"{cpu_s / SECONDS:.0%} of a core"
    )
    print(
        f"frames: {grown['frames_sent_total', '']:,.0f} sent, "
        f"{grown['frames_skipped_total', '']:.0f} skipped"
    )


async def capacity(peers: Sequence[Server]) -> None:
    """5,000 clients at 5 Hz in one process"""
    with snakehall(ROOM) as server:
        crowd, before = Crowd(), server.resident_kib()
        await crowd.gather(server.port, 5000)
        await asyncio.sleep(2)
        await _watch(server)
        print(f"{(server.resident_kib() - before) / 5000:.1f} KiB a connection")
        crowd.leave()


async def crowded(peers: Sequence[Server]) -> None:
    """1,000 real players, all steering, on 512x512 with deltas"""
    with snakehall(
        "[game]\n" + "".join(f"{key} = {value}\n" for key, value in CROWDED.items())
    ) as server:
        measuring = asyncio.Event()

        def progress(stage: str, *_: float) -> None:
            if stage == "Measuring":
                measuring.set()

        address = read_address(f"127.0.0.1:{server.port}")
        run = asyncio.create_task(stress(address, 1000, SECONDS + 1, False, 5, progress))
        await measuring.wait()
        await _watch(server)
        print(f"clients missed {(await run).frames_missed} frames")
