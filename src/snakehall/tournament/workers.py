"""A process for each core, which plays one game at a time."""

import multiprocessing.connection
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from multiprocessing.connection import Connection
from typing import Any, NamedTuple, cast

from ..mistakes import MistakeError
from ..players.process.launcher import Launcher
from ..players.process.system import descendants, kill, kill_with_children

MOST_WORKERS = 60  # Windows can wait for no more than 63 things at once


class Job(NamedTuple):
    work: Callable[[Launcher], Any]
    urls: frozenset[str]  # none of these may be in another job meanwhile


def count_cores() -> int:
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(usable, MOST_WORKERS)


class Workers:
    def __init__(self, most: int) -> None:
        self._most = most
        self._processes: dict[Connection, multiprocessing.process.BaseProcess] = {}

    def run(self, jobs: Sequence[Job]) -> Iterator[tuple[int, Any]]:
        """Each job's number and result, as it is done."""
        waiting, busy = dict(enumerate(jobs)), dict[Connection, int]()
        while waiting or busy:
            while len(busy) < self._most:
                taken = {url for number in busy.values() for url in jobs[number].urls}
                number = next(
                    (n for n, job in islice(waiting.items(), 200) if not job.urls & taken), None
                )
                if number is None:
                    break
                pipe = (
                    next((pipe for pipe in self._processes if pipe not in busy), None)
                    or self._start()
                )
                pipe.send(waiting.pop(number).work)
                busy[pipe] = number
            for pipe in cast(list[Connection], multiprocessing.connection.wait(busy, 0.5)):
                try:
                    result = pipe.recv()
                except (EOFError, OSError):
                    raise MistakeError(
                        "One of the tournament's own processes was killed."
                    ) from None
                if isinstance(result, MistakeError):
                    raise result
                yield busy.pop(pipe), result

    def close(self) -> None:
        for pipe, process in self._processes.items():
            pipe.close()
            if sys.platform == "win32" and process.pid:
                kill_with_children(process.pid)
            process.kill()
            process.join()

    def _start(self) -> Connection:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = self._processes[ours] = context.Process(
            target=_work, args=(theirs, os.getpid() + len(self._processes))
        )
        # It inherits this, so Ctrl+C gives no traceback even while it starts.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        process.start()
        signal.signal(signal.SIGINT, handler)
        theirs.close()
        return ours


def _work(pipe: Connection, number: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    if sys.platform == "linux":
        # A game and its brains keep to one core, and take turns on it: that saves a fifth.
        cores = sorted(os.sched_getaffinity(0))
        with suppress(OSError):
            os.sched_setaffinity(0, [cores[number % len(cores)]])
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    launcher = Launcher()
    with suppress(EOFError, BrokenPipeError):
        while True:
            work = pipe.recv()
            try:
                pipe.send(work(launcher))
            except MistakeError as error:
                pipe.send(error)


def _die_with_parent() -> None:
    """The fork server then ends the brains. Windows has none, so we do."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    if sys.platform == "win32":
        kill(descendants(os.getpid()))
    os._exit(1)
