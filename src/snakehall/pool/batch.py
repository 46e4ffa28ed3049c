"""A worker for each core, which work through a command's jobs."""

import multiprocessing.connection
import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import count, islice
from typing import Any

from ..mistakes import MistakeError
from .worker import Job, Worker, WorkerLostError

MOST_WORKERS = 60  # Windows can wait for no more than 63 things at once

_LOOK_AHEAD = 200  # how many waiting jobs are searched for one whose URLs are free
_WAKE_S = 0.5  # so that Ctrl+C gets through on Windows


def usable_cores() -> list[int]:
    if sys.platform == "linux":
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


def count_cores() -> int:
    return min(len(usable_cores()), MOST_WORKERS)


class BatchLostError(MistakeError):
    """No more jobs can be done. The results so far are sound."""


class Batch(ABC):
    """What a command gives its jobs to: this computer's `Pool`, or a `Cluster`."""

    size: int  # how many jobs it does at once

    @abstractmethod
    def can_start(self, urls: frozenset[str] = frozenset()) -> bool: ...

    @abstractmethod
    def start(self, job: Job) -> None: ...

    @abstractmethod
    def wait(self) -> list[tuple[Job, Any]]:
        """Return the jobs that have been done, with their results. It waits only for a moment."""

    @abstractmethod
    def close(self) -> None: ...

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
            if in_order[0] in done:
                yield done.pop(in_order.pop(0))
            else:
                done.update(self.wait())

    def _start_some(self, waiting: list[Job]) -> None:
        for job in list(waiting):
            if not self.can_start():
                return
            if self.can_start(job.urls):
                waiting.remove(job)
                self.start(job)


class Pool(Batch):
    """Each worker is started when there is first a job for it."""

    def __init__(self, size: int, keeps_to_cores: bool = True) -> None:
        """Only a pool that has the computer to itself should keep each worker to one core."""
        self.size = size
        self._keeps_to_cores = keeps_to_cores
        self._idle: list[Worker] = []
        self._busy: dict[Worker, Job] = {}
        self._places: dict[Worker, int] = {}

    def can_start(self, urls: frozenset[str] = frozenset()) -> bool:
        urls_are_free = all(job.urls.isdisjoint(urls) for job in self._busy.values())
        return len(self._busy) < self.size and urls_are_free

    def start(self, job: Job) -> None:
        worker = self._idle.pop() if self._idle else self._new_worker()
        self._busy[worker] = job
        worker.give(job)

    def wait(self) -> list[tuple[Job, Any]]:
        pipes = [worker.pipe for worker in self._busy]
        multiprocessing.connection.wait(pipes, _WAKE_S)
        done = []
        for worker, job in list(self._busy.items()):
            try:
                if not worker.wait(0):
                    continue
            except WorkerLostError as loss:
                del self._busy[worker]
                job.note_loss(worker.call, loss.has_overrun)
                self.start(job)
                continue
            del self._busy[worker]
            self._idle.append(worker)
            done.append((job, worker.take_result()))
        return done

    def close(self) -> None:
        for worker in *self._idle, *self._busy:
            worker.end()

    def _new_worker(self) -> Worker:
        taken = {self._places[worker] for worker in self._busy}
        place = next(place for place in count() if place not in taken)
        # Two tournaments at once then tend to begin on different cores.
        core = os.getpid() + place if self._keeps_to_cores else None
        worker = Worker(partial(_keep_to_one_core, core))
        self._places[worker] = place
        return worker


def _keep_to_one_core(number: int | None) -> None:
    """Let a match and its brains' processes take turns on one core, which saves a fifth."""
    if sys.platform == "linux" and number is not None:
        cores = usable_cores()
        with suppress(OSError):
            os.sched_setaffinity(0, [cores[number % len(cores)]])
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
