"""A supervised process for each core, each of which does one job at a time.

A worker that overruns a call of the sandbox, or that dies, is replaced, and its job is done again.
An overrun is the fault of the brain whose call was running. A death is nobody's, unless it comes
twice in one job. `players/sandbox/calls.py` says how a brain is then stopped.
"""

import gc
import multiprocessing.connection
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, islice
from multiprocessing.connection import Connection
from typing import Any

from ..mistakes import MistakeError
from ..players.process.system import Gauge, descendants, kill, kill_with_children
from ..players.sandbox.calls import Call, calls

MOST_WORKERS = 60  # Windows can wait for no more than 63 things at once
# The backstop is in seconds of a worker's CPU time, so a busy machine does not reach it.
BACKSTOP_S = 30
BACKSTOP_FACTOR = 60  # times the time that a call's fuel stands for

_LOOK_AHEAD = 200  # how many waiting jobs are searched for one whose URLs are free
_STACK_BYTES = 16 << 20  # the sandbox needs more than Windows gives a main thread
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # a search makes many, and leaves none for the collector
_WAKE_S = 0.5  # so that Ctrl+C gets through on Windows
_CONTEXT = multiprocessing.get_context("spawn")


@dataclass(eq=False)
class Job:
    work: Callable[[], Any]
    urls: frozenset[str] = frozenset()  # none of these may be in another job meanwhile
    stops: dict[int, int] = field(default_factory=dict)
    has_lost_a_worker: bool = False


def count_cores() -> int:
    if sys.platform == "linux":
        return min(len(os.sched_getaffinity(0)), MOST_WORKERS)
    return min(os.cpu_count() or 1, MOST_WORKERS)


class Pool:
    """Each worker is started when there is first a job for it."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._idle: list[_Worker] = []
        self._busy: dict[_Worker, Job] = {}

    def can_start(self, urls: frozenset[str] = frozenset()) -> bool:
        urls_are_free = all(job.urls.isdisjoint(urls) for job in self._busy.values())
        return len(self._busy) < self.size and urls_are_free

    def start(self, job: Job) -> None:
        worker = self._idle.pop() if self._idle else _Worker(self._free_place())
        self._busy[worker] = job
        worker.give(job)

    def wait(self) -> list[tuple[Job, Any]]:
        """Return the jobs that have been done, with their results. It waits only for a moment."""
        pipes = [worker.pipe for worker in self._busy]
        ready = multiprocessing.connection.wait(pipes, _WAKE_S)
        done = []
        for worker, job in list(self._busy.items()):
            if worker.pipe not in ready:
                if worker.has_overrun():
                    self._replace(worker, is_the_brains_fault=True)
                continue
            try:
                result = worker.pipe.recv()
            except (EOFError, OSError):
                self._replace(worker, is_the_brains_fault=job.has_lost_a_worker)
                continue
            if isinstance(result, Exception):
                raise result
            del self._busy[worker]
            self._idle.append(worker)
            done.append((job, result))
        return done

    def run(self, jobs: Iterable[Job]) -> Iterator[Any]:
        """Yield each job's result, in the order of the jobs, whichever is done first.

        So whatever is made of the results is the same on any number of cores.
        """
        upcoming = iter(jobs)
        waiting: list[Job] = []
        in_order: list[Job] = []
        done: dict[Job, Any] = {}
        while True:
            more = list(islice(upcoming, _LOOK_AHEAD - len(waiting)))
            waiting += more
            in_order += more
            if not in_order:
                return
            self._start_some(waiting)
            while in_order and in_order[0] in done:
                yield done.pop(in_order.pop(0))
            if self._busy:
                done.update(self.wait())

    def close(self) -> None:
        for worker in *self._idle, *self._busy:
            worker.end()

    def _start_some(self, waiting: list[Job]) -> None:
        for job in list(waiting):
            if not self.can_start():
                return
            if self.can_start(job.urls):
                waiting.remove(job)
                self.start(job)

    def _free_place(self) -> int:
        taken = {worker.place for worker in self._busy}
        return next(place for place in count() if place not in taken)

    def _replace(self, worker: "_Worker", is_the_brains_fault: bool) -> None:
        job = self._busy.pop(worker)
        worker.end()
        call = worker.call
        if is_the_brains_fault and call.most_ms:
            job.stops[call.seed] = call.number
        elif job.has_lost_a_worker:
            raise MistakeError("A process that plays the games was killed, and then another.")
        job.has_lost_a_worker = True
        self.start(job)


class _Worker:
    """Our end of one process."""

    def __init__(self, place: int) -> None:
        self.place = place
        self.call = _CONTEXT.RawValue(Call)
        self.pipe, theirs = _CONTEXT.Pipe()
        # Two tournaments at once then tend to begin on different cores.
        core_number = os.getpid() + place
        # As a daemon it cannot hold up our own end, even if an interrupt keeps us from ending it.
        self._process = _CONTEXT.Process(
            target=_work, args=(theirs, self.call, core_number), daemon=True
        )
        # It inherits this, so Ctrl+C gives no traceback even while it starts.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            self._process.start()
        finally:
            signal.signal(signal.SIGINT, handler)
        theirs.close()
        assert self._process.pid
        self._pid = self._process.pid
        self._gauge = Gauge(self._pid)
        self._watched: tuple[int, int] | None = None  # the call that was running at the last look
        self._cpu_at_first_look_s = 0.0

    def give(self, job: Job) -> None:
        self._watched = None
        with suppress(OSError):  # if it has died, waiting for it finds that out
            self.pipe.send((job.work, job.stops))

    def has_overrun(self) -> bool:
        most_ms = self.call.most_ms
        running = self.call.seed, self.call.number
        if not most_ms:
            return False
        try:
            cpu_s = self._gauge.cpu_s()
        except OSError:
            return False
        if running != self._watched:
            self._watched = running
            self._cpu_at_first_look_s = cpu_s
        allowed_s: float = BACKSTOP_S + BACKSTOP_FACTOR * most_ms / 1000
        return cpu_s - self._cpu_at_first_look_s > allowed_s

    def end(self) -> None:
        if sys.platform == "win32":
            kill_with_children(self._pid)
        self._process.kill()
        self._process.join()
        self.pipe.close()


def _work(pipe: Connection, call: Call, core_number: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    calls.running = call
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    _keep_to_one_core(core_number)
    threading.stack_size(_STACK_BYTES)
    threading.Thread(target=_do_jobs, args=(pipe,), daemon=True).start()
    _die_with_parent()


def _do_jobs(pipe: Connection) -> None:
    """Whatever ends this ends the process, so that the pool never waits for an idle worker."""
    try:
        while True:
            work, calls.stops = pipe.recv()
            try:
                pipe.send(work())
            except MistakeError as error:
                pipe.send(error)
            except Exception:  # a fault of ours, which the parent raises
                pipe.send(RuntimeError(traceback.format_exc()))
    finally:
        os._exit(1)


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
