"""One run: connect everyone, measure for a while, and stop."""

import asyncio
import random
import secrets
import time
from collections.abc import Callable

from .. import open_files
from ..client.address import Address
from ..client.link import ConnectError
from ..mistakes import MistakeError
from .report import Counts, Report, in_microseconds
from .visitor import Decoder, Visitor, round_trip_of

# Told the stage, how far it is and how far it goes.
Progress = Callable[[str, float, float], None]

CONNECT_PHASE_S = 30
_CONNECTING_AT_ONCE = 50
_SPARE_FILES = 32
_BUSY_CPU, _BUSY_LATE_S = 0.8, 0.1


async def stress(
    address: Address,
    clients: int,
    seconds: float,
    spectators: bool,
    rate: float,
    progress: Progress,
) -> Report:
    if spectators and not address.wire.has_spectators:
        raise MistakeError(f"The {address.wire.name} protocol has no spectators.")
    if (limit := open_files.raise_limit(clients + _SPARE_FILES)) < clients + _SPARE_FILES:
        raise MistakeError(
            f"The open-file limit, {limit}, is too low for {clients} clients. Raise it with "
            "ulimit -n."
        )
    counts, decoder, run = Counts(), Decoder(address), secrets.token_hex(2)
    visitors = [
        Visitor(address, None if spectators else f"stress-{run}-{n}", counts, decoder)
        for n in range(clients)
    ]
    busy: list[asyncio.Task[None]] = []
    try:
        await visitors[0].connect()  # with no server there, one error says it all
        turnstile, interval_s = asyncio.Semaphore(_CONNECTING_AT_ONCE), 1 / rate

        def set_going(visitor: Visitor) -> None:
            counts.connected += 1
            first_s = random.random() * min(interval_s, max(seconds, 1))
            busy.append(asyncio.create_task(visitor.keep_busy(interval_s, first_s)))
            progress("Connecting", counts.connected, clients)

        async def arrive(visitor: Visitor) -> None:
            async with turnstile:
                try:
                    await visitor.connect()
                except ConnectError as error:
                    counts.refusals[str(error).partition(": ")[2].rstrip(".")] += 1
                else:
                    set_going(visitor)

        set_going(visitors[0])
        warnings = []
        try:
            async with asyncio.timeout(CONNECT_PHASE_S):
                await asyncio.gather(*map(arrive, visitors[1:]))
        except TimeoutError:
            warnings.append(f"Not everyone could connect within {CONNECT_PHASE_S} s.")
        elapsed_s = await _measure(counts, seconds, progress, warnings)
    finally:
        for task in busy:
            task.cancel()
        for visitor in visitors:
            visitor.close()
    return Report(
        protocol=address.wire.name,
        clients=clients,
        successful_connections=counts.connected,
        reconnections=counts.reconnections,
        refusals=dict(+counts.refusals),
        total_requests=len(counts.round_trips_s),
        total_time_s=round(elapsed_s, 3),
        throughput_rps=round(len(counts.round_trips_s) / elapsed_s, 1),
        round_trip=round_trip_of(address),
        latency_us=in_microseconds(counts.round_trips_s),
        frames=counts.frames,
        frames_missed=counts.frames_missed(),
        tick_jitter_us=in_microseconds(counts.jitter_s()),
        warnings=warnings,
    )


async def _measure(
    counts: Counts, seconds: float, progress: Progress, warnings: list[str]
) -> float:
    counts.measuring = True
    began, cpu_before, worst_late_s = time.monotonic(), time.process_time(), 0.0
    while (now := time.monotonic()) - began < seconds:
        progress("Measuring", now - began, seconds)
        await asyncio.sleep(0.05)
        worst_late_s = max(worst_late_s, time.monotonic() - now - 0.05)
    counts.measuring = False
    warnings += bottleneck_warning((time.process_time() - cpu_before) / (now - began), worst_late_s)
    return now - began


def bottleneck_warning(cpu_share: float, worst_late_s: float) -> list[str]:
    if cpu_share < _BUSY_CPU and worst_late_s < _BUSY_LATE_S:
        return []
    return [
        f"The tester was itself a bottleneck: it used {cpu_share:.0%} of a core and ran up to "
        f"{worst_late_s * 1000:.0f} ms late. Use fewer clients, a lower --rate or another machine."
    ]
