"""A worker for each core, which work through a command's jobs."""

import multiprocessing.connection
import os
import sys
from collections.abc import Iterable, Iterator
from itertools import count, islice
from typing import Any

from ..mistakes import MistakeError
from .worker import Job, Worker

MOST_WORKERS = 60  # Windows can wait for no more than 63 things at once

_LOOK_AHEAD = 200  # how many waiting jobs are searched for one whose URLs are free
_WAKE_S = 0.5  # so that Ctrl+C gets through on Windows


def count_cores() -> int:
    if sys.platform == "linux":
        return min(len(os.sched_getaffinity(0)), MOST_WORKERS)
    return min(os.cpu_count() or 1, MOST_WORKERS)


class Pool:
    """Each worker is started when there is first a job for it."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._idle: list[Worker] = []
        self._busy: dict[Worker, Job] = {}

    def can_start(self, urls: frozenset[str] = frozenset()) -> bool:
        urls_are_free = all(job.urls.isdisjoint(urls) for job in self._busy.values())
        return len(self._busy) < self.size and urls_are_free

    def start(self, job: Job) -> None:
        worker = self._idle.pop() if self._idle else Worker(self._free_place())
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

    def _replace(self, worker: Worker, is_the_brains_fault: bool) -> None:
        job = self._busy.pop(worker)
        worker.end()
        call = worker.call
        if is_the_brains_fault and call.most_ms:
            job.stops[call.seed] = call.number
        elif job.has_lost_a_worker:
            raise MistakeError("A process that plays the games was killed, and then another.")
        job.has_lost_a_worker = True
        self.start(job)
