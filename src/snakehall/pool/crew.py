"""A server's workers. Each urgency has its own, so a long game holds up nobody who is waiting.

They all have a low priority, and the less urgent a lower one. So the operating system gives the
cores first to the server, then to whoever is waiting, and then to the ladder. It can do that in the
middle of a brain's move, which we could not.

None starts before there is work for it, and one that has had none for a while is ended.
"""

import asyncio
import logging
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from ..mistakes import MistakeError
from ..players.sandbox import readiness
from ..rooms.errands import Hosting, Urgency
from ..turns import Turns
from .batch import usable_cores
from .worker import Job, Worker, WorkerLostError

log = logging.getLogger(__name__)

MEMORY_BUDGET_BYTES = 3 << 30  # for all the workers
IDLE_S = 60
NICENESS = {
    Urgency.LIVE: 5,
    Urgency.QUICK: 5,
    Urgency.PATIENT: 10,
    Urgency.LADDER: 10,
    Urgency.MARKING: 10,
}

_LARGE_BYTES = 300 << 20  # a worker whose brains are ordinary has less
_LOOK_S = 0.25
_MOST_THREADS = 256  # each waits for one worker, and none starts before it is needed
# A worker is given only these of the environment: what Python needs, and where the sandbox is kept.
_HARMLESS_VARIABLES = (
    *("PATH", "HOME", "LANG", "LC_", "TMP", "TEMP", "XDG_", "PYTHON", "LD_LIBRARY_PATH"),
    *("SYSTEMROOT", "USERPROFILE", "LOCALAPPDATA", "APPDATA", "__PYVENV_LAUNCHER__"),
)


@dataclass(eq=False)
class _Hand:
    """One worker, and what it is doing."""

    worker: Worker
    urgency: Urgency
    retirement: asyncio.TimerHandle | None = None  # there is one while it is idle
    was_evicted: bool = False


class Crew:
    def __init__(self, size: int) -> None:
        """`size` workers play the ladder. With none, the server runs nobody's code."""
        self.size = size
        self.hosting: Hosting = "on" if size and readiness.could_be_ready() else "off"
        self._turns = {urgency: Turns(1) for urgency in Urgency}
        self._turns[Urgency.LADDER] = Turns(max(size, 1))
        self._turns[Urgency.MARKING] = Turns(max(size, 1))
        self._hands: list[_Hand] = []  # the one whose job began last is last
        self._threads = ThreadPoolExecutor(_MOST_THREADS, thread_name_prefix="crew")
        self._preparing: asyncio.Task[None] | None = None
        self._watch: asyncio.TimerHandle | None = None
        # A live game is many jobs, so a brain that has brought a worker down must be remembered.
        self._live_stops: dict[int, int] = {}
        if size and self.hosting == "off":
            log.warning("This copy of Snakehall has no sandbox, so it will take no entries.")

    async def prepare(self) -> None:
        """Wait until the sandbox is ready. Raise MistakeError if there is none."""
        if self._preparing is None and self.hosting != "off":
            self._preparing = asyncio.create_task(self._prepare())
        if self._preparing:
            await asyncio.shield(self._preparing)
        if self.hosting == "off":
            raise MistakeError("This server runs nobody's code, so it takes no entries.")
        if self.hosting == "preparing":
            self._preparing = None  # the cause may pass, as a full disk does
            raise MistakeError("The server could not prepare its sandbox. Its log says why.")

    async def do(self, urgency: Urgency, work: Callable[[], Any], asker: str) -> Any:
        """Return what `work` returns in a worker. Askers take turns."""
        job = Job(work, stops=self._live_stops if urgency == Urgency.LIVE else {})
        async with self._turns[urgency].turn(asker):
            while True:
                hand = self._take_hand(urgency)
                try:
                    return await self._finish(hand, job)
                except WorkerLostError as loss:
                    if not hand.was_evicted:
                        job.note_loss(hand.worker.call, loss.has_overrun)
                while hand.was_evicted and self._memory_bytes() > MEMORY_BUDGET_BYTES / 2:
                    await asyncio.sleep(_LOOK_S)

    def close(self) -> None:
        for hand in self._hands:
            hand.worker.kill()
        self._threads.shutdown()

    async def _prepare(self) -> None:
        try:
            obstacle = await self.do(Urgency.QUICK, readiness.find_obstacle, asker="")
            if obstacle:
                log.error("The server will take no entries. %s", obstacle)
                self.hosting = "off"
                return
            if not await self.do(Urgency.QUICK, readiness.is_ready, asker=""):
                log.info("Preparing the sandbox. This is done once, and takes a minute or two.")
                self.hosting = "preparing"
                await self.do(Urgency.QUICK, readiness.make_ready, asker="")
            self.hosting = "on"
        except (MistakeError, RuntimeError) as error:
            log.error("The sandbox could not be prepared, and will be tried again. %s", error)
            self.hosting = "preparing"

    def _take_hand(self, urgency: Urgency) -> _Hand:
        idle = (each for each in self._hands if each.urgency == urgency and each.retirement)
        hand = next(idle, None)
        if hand and hand.retirement:
            hand.retirement.cancel()
            hand.retirement = None
            self._hands.remove(hand)
        else:
            with _without_secrets():
                hand = _Hand(Worker(partial(_make_way, NICENESS[urgency], spare_cores())), urgency)
        self._hands.append(hand)
        return hand

    async def _finish(self, hand: _Hand, job: Job) -> Any:
        loop = asyncio.get_running_loop()
        if self._watch is None:
            self._watch = loop.call_later(_LOOK_S, self._watch_memory)
        try:
            await loop.run_in_executor(self._threads, _wait_for, hand.worker, job)
        except (WorkerLostError, asyncio.CancelledError):
            hand.worker.kill()
            self._hands.remove(hand)
            raise
        hand.retirement = loop.call_later(IDLE_S, self._retire, hand)
        return hand.worker.take_result()

    def _retire(self, hand: _Hand) -> None:
        assert hand.retirement
        hand.retirement.cancel()
        self._hands.remove(hand)
        with suppress(RuntimeError):  # the crew has been closed
            self._threads.submit(hand.worker.end)

    def _memory_bytes(self) -> int:
        return sum(hand.worker.memory_bytes() for hand in self._hands)

    def _watch_memory(self) -> None:
        """Keep within the budget by ending the least urgent large worker. That blames nobody."""
        self._watch = None
        if self._memory_bytes() > MEMORY_BUDGET_BYTES:
            large = [each for each in self._hands if each.worker.memory_bytes() > _LARGE_BYTES]
            if large:
                newest_first = reversed(large)
                self._evict(max(newest_first, key=lambda each: each.urgency))
        if not all(hand.retirement for hand in self._hands):
            self._watch = asyncio.get_running_loop().call_later(_LOOK_S, self._watch_memory)

    def _evict(self, hand: _Hand) -> None:
        if hand.retirement:
            self._retire(hand)
        else:
            hand.was_evicted = True
            hand.worker.kill()


def spare_cores() -> set[int]:
    """Return the cores that workers may use: all but one, where there are two or more."""
    cores = usable_cores()
    return set(cores[1:] or cores)


def _wait_for(worker: Worker, job: Job) -> None:
    worker.give(job)
    while not worker.wait(_LOOK_S):
        pass


@contextmanager
def _without_secrets() -> Iterator[None]:
    """Hide what a new process would inherit: the host's token, say, or the password of Redis."""
    environment = dict(os.environ)
    arguments = sys.argv
    for name in environment:
        if not name.upper().startswith(_HARMLESS_VARIABLES):
            del os.environ[name]
    sys.argv = arguments[:1]
    try:
        yield
    finally:
        sys.argv = arguments
        os.environ.update(environment)


def _make_way(niceness: int, cores: set[int]) -> None:
    """Let this worker, and whatever it starts, give way to the server."""
    if sys.platform == "win32":
        import psutil

        is_urgent = niceness == NICENESS[Urgency.LIVE]
        priority = psutil.BELOW_NORMAL_PRIORITY_CLASS if is_urgent else psutil.IDLE_PRIORITY_CLASS
        psutil.Process().nice(priority)
        return
    os.nice(niceness)
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setaffinity(0, cores)
            # If the computer runs out of memory, a worker is what it should lose.
            Path("/proc/self/oom_score_adj").write_text("1000")
