"""A process for each core, which plays one match at a time."""

import multiprocessing.connection
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import count, islice
from multiprocessing.connection import Connection
from typing import Any, NamedTuple, cast

from ..mistakes import MistakeError
from ..players.process.system import descendants, kill, kill_with_children

MOST_WORKERS = 60  # Windows can wait for no more than 63 things at once
_LOOK_AHEAD = 200  # how many waiting jobs are searched for one whose URLs are free
_STACK_BYTES = 16 << 20  # the sandbox needs more than Windows gives a main thread
_WAKE_S = 0.5  # so that Ctrl+C gets through on Windows
_CONTEXT = multiprocessing.get_context("spawn")


class Job(NamedTuple):
    work: Callable[[], Any]
    urls: frozenset[str] = frozenset()  # none of these may be in another job meanwhile


def count_cores() -> int:
    if sys.platform == "linux":
        return min(len(os.sched_getaffinity(0)), MOST_WORKERS)
    return min(os.cpu_count() or 1, MOST_WORKERS)


class Workers:
    """Each worker is started when there is first a job for it."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._processes: dict[Connection, multiprocessing.process.BaseProcess] = {}

    def run(self, jobs: Iterable[Job]) -> Iterator[Any]:
        """Yield each job's result, in the order of the jobs, whichever is done first.

        So whatever is made of the results is the same on any number of cores.
        """
        upcoming = enumerate(jobs)
        waiting: dict[int, Job] = {}
        busy: dict[Connection, tuple[int, Job]] = {}
        done: dict[int, Any] = {}
        for wanted in count():
            while wanted not in done:
                waiting.update(islice(upcoming, _LOOK_AHEAD - len(waiting)))
                if not waiting and not busy:
                    return
                self._hand_out(waiting, busy)
                for pipe in cast(list[Connection], multiprocessing.connection.wait(busy, _WAKE_S)):
                    index, _ = busy.pop(pipe)
                    done[index] = _receive(pipe)
                self._hand_out(waiting, busy)
            yield done.pop(wanted)

    def _hand_out(self, waiting: dict[int, Job], busy: dict[Connection, tuple[int, Job]]) -> None:
        while len(busy) < self._most:
            index = _find_free_job(waiting, [job for _, job in busy.values()])
            if index is None:
                return
            idle = [pipe for pipe in self._processes if pipe not in busy]
            pipe = idle[0] if idle else self._start()
            job = waiting.pop(index)
            pipe.send(job.work)
            busy[pipe] = (index, job)

    def close(self) -> None:
        for pipe, process in self._processes.items():
            pipe.close()
            if sys.platform == "win32" and process.pid:
                kill_with_children(process.pid)
            process.kill()
            process.join()

    def _start(self) -> Connection:
        ours, theirs = _CONTEXT.Pipe()
        # Two tournaments at once then tend to begin on different cores.
        core_number = os.getpid() + len(self._processes)
        process = _CONTEXT.Process(target=_work, args=(theirs, core_number))
        self._processes[ours] = process
        # It inherits this, so Ctrl+C gives no traceback even while it starts.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        process.start()
        signal.signal(signal.SIGINT, handler)
        theirs.close()
        return ours


def _find_free_job(waiting: dict[int, Job], running: list[Job]) -> int | None:
    urls_in_use = {url for job in running for url in job.urls}
    for index, job in waiting.items():
        if job.urls.isdisjoint(urls_in_use):
            return index
    return None


def _receive(pipe: Connection) -> Any:
    try:
        result = pipe.recv()
    except (EOFError, OSError):
        raise MistakeError("One of the tournament's own processes was killed.") from None
    if isinstance(result, Exception):
        raise result
    return result


def _work(pipe: Connection, core_number: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _keep_to_one_core(core_number)
    threading.stack_size(_STACK_BYTES)
    threading.Thread(target=_do_jobs, args=(pipe,), daemon=True).start()
    _die_with_parent()


def _do_jobs(pipe: Connection) -> None:
    with suppress(EOFError, BrokenPipeError):
        while True:
            work = pipe.recv()
            try:
                pipe.send(work())
            except MistakeError as error:
                pipe.send(error)
            except Exception:  # a fault of ours, which the parent raises
                pipe.send(RuntimeError(traceback.format_exc()))


def _keep_to_one_core(number: int) -> None:
    """Let a match and its brains' processes take turns on one core, which saves a fifth."""
    if sys.platform == "linux":
        cores = sorted(os.sched_getaffinity(0))
        with suppress(OSError):
            os.sched_setaffinity(0, [cores[number % len(cores)]])
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    if sys.platform == "win32":  # elsewhere, the fork server ends the brains
        kill(descendants(os.getpid()))
    os._exit(1)
