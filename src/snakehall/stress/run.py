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

# This is called with the stage, how much of it is done, and how much there is in all.
Progress = Callable[[str, float, float], None]

CONNECT_PHASE_S = 30
_CONNECTING_AT_ONCE = 50
_SPARE_FILES = 32
_POLL_S = 0.05
# From either of these, the figures say more about the tester than about the server.
_BUSY_CPU_SHARE = 0.8
_BUSY_LATE_S = 0.1


async def stress(
    address: Address,
    clients: int,
    seconds: float,
    spectators: bool,
    rate: float,
    progress: Progress,
) -> Report:
    """Load a server for `seconds`, with clients that each make `rate` requests a second."""
    if spectators and not address.wire.has_spectators:
        raise MistakeError(f"The {address.wire.name} protocol has no spectators.")
    _allow_open_files(clients)
    run = _Run(address, seconds, rate, progress)
    run.add_visitors(clients, spectators)
    try:
        await run.connect()
        elapsed_s = await run.measure()
    finally:
        run.stop()
    return run.report(elapsed_s)


def _allow_open_files(clients: int) -> None:
    needed = clients + _SPARE_FILES
    limit = open_files.raise_limit(needed)
    if limit < needed:
        raise MistakeError(
            f"The open-file limit, {limit}, is too low for {clients} clients. Raise it with "
            "ulimit -n."
        )


class _Run:
    def __init__(self, address: Address, seconds: float, rate: float, progress: Progress) -> None:
        self._address = address
        self._seconds = seconds
        self._interval_s = 1 / rate
        self._progress = progress
        self._counts = Counts()
        self._visitors: list[Visitor] = []
        self._tasks: list[asyncio.Task[None]] = []
        self._turnstile = asyncio.Semaphore(_CONNECTING_AT_ONCE)
        self._warnings: list[str] = []

    def add_visitors(self, count: int, spectators: bool) -> None:
        decoder = Decoder(self._address)
        run_id = secrets.token_hex(2)  # the seats of an earlier run may still be held
        for number in range(count):
            name = None if spectators else f"stress-{run_id}-{number}"
            self._visitors.append(Visitor(self._address, name, self._counts, decoder))

    async def connect(self) -> None:
        first, *others = self._visitors
        await first.connect()  # with no server there, one error says it all
        self._set_going(first)
        try:
            async with asyncio.timeout(CONNECT_PHASE_S):
                await asyncio.gather(*map(self._arrive, others))
        except TimeoutError:
            self._warnings.append(f"Not everyone could connect within {CONNECT_PHASE_S} s.")

    async def _arrive(self, visitor: Visitor) -> None:
        async with self._turnstile:
            try:
                await visitor.connect()
            except ConnectError as error:
                self._counts.refusals[_short_label(error)] += 1
            else:
                self._set_going(visitor)

    def _set_going(self, visitor: Visitor) -> None:
        self._counts.connected += 1
        # Requests are spread over the interval, but even a slow visitor starts within the run.
        longest_wait_s = min(self._interval_s, max(self._seconds, 1))
        first_wait_s = random.uniform(0, longest_wait_s)
        self._tasks.append(asyncio.create_task(visitor.keep_busy(self._interval_s, first_wait_s)))
        self._progress("Connecting", self._counts.connected, len(self._visitors))

    async def measure(self) -> float:
        """Let the visitors count for the length of the run, and return how long that really was."""
        self._counts.measuring = True
        began_at = time.monotonic()
        cpu_before_s = time.process_time()
        elapsed_s = 0.0
        worst_late_s = 0.0
        while elapsed_s < self._seconds:
            due_s = elapsed_s + _POLL_S
            self._progress("Measuring", elapsed_s, self._seconds)
            await asyncio.sleep(_POLL_S)
            elapsed_s = time.monotonic() - began_at
            worst_late_s = max(worst_late_s, elapsed_s - due_s)
        self._counts.measuring = False
        cpu_share = (time.process_time() - cpu_before_s) / elapsed_s
        self._warnings += bottleneck_warning(cpu_share, worst_late_s)
        return elapsed_s

    def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        for visitor in self._visitors:
            visitor.close()

    def report(self, elapsed_s: float) -> Report:
        counts = self._counts
        requests = len(counts.round_trips_s)
        return Report(
            protocol=self._address.wire.name,
            clients=len(self._visitors),
            successful_connections=counts.connected,
            reconnections=counts.reconnections,
            refusals=dict(counts.refusals),
            total_requests=requests,
            total_time_s=round(elapsed_s, 3),
            throughput_rps=round(requests / elapsed_s, 1),
            round_trip=round_trip_of(self._address),
            latency_us=in_microseconds(counts.round_trips_s),
            frames=counts.frames,
            frames_missed=counts.frames_missed(),
            tick_jitter_us=in_microseconds(counts.jitter_s()),
            warnings=self._warnings,
        )


def _short_label(error: ConnectError) -> str:
    """Shorten an error for the report, which already gives the address."""
    _, _, reason = str(error).partition(": ")
    return reason.rstrip(".")


def bottleneck_warning(cpu_share: float, worst_late_s: float) -> list[str]:
    """Return a warning if the tester itself could not keep up, or else an empty list."""
    if cpu_share < _BUSY_CPU_SHARE and worst_late_s < _BUSY_LATE_S:
        return []
    return [
        f"The tester was itself a bottleneck: it used {cpu_share:.0%} of a core and ran up to "
        f"{worst_late_s * 1000:.0f} ms late. Use fewer clients, a lower --rate or another machine."
    ]
