"""The master of `--workers`: it forks the children, replaces any that die, and stops them all."""

import asyncio
import logging
import multiprocessing
import os
import signal
import socket
import sys
import time
from collections.abc import Callable, Coroutine
from functools import partial
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import NamedTuple

from ..mistakes import MistakeError
from .logs import logging_to_stderr
from .process import run_until_signalled

log = logging.getLogger(__name__)

# A job runs until the event is set, and calls back once it is serving.
Job = Callable[[asyncio.Event, Callable[[], None]], Coroutine[None, None, None]]

_GRACE_S = 5  # for a child to stop by itself
_SHORTEST_LIFE_S = 1  # a child that keeps dying is replaced no faster than this
_POLL_S = 0.2  # how soon the master acts on a signal
_EXIT_MISTAKE = 78  # a child's exit status when starting again would not help
_READY = b"!"


class _Child(NamedTuple):
    process: BaseProcess
    born_at: float


class Master:
    """The master runs each job in a child process of its own. The first job is stopped last."""

    def __init__(self, jobs: dict[str, Job], trace: bool) -> None:
        self._jobs = jobs
        self._trace = trace
        self._children: dict[str, _Child] = {}
        # Only the master holds its end, so the children hear of its death however that comes.
        # They say that they are ready through the same pair.
        self._master_end, self._child_end = socket.socketpair()
        self._stopping = False

    def run(self, on_ready: Callable[[], None]) -> None:
        """Run the jobs until a signal comes. Call `on_ready` once all of them are serving."""
        for number in signal.SIGINT, signal.SIGTERM:
            signal.signal(number, self._on_signal)
        try:
            for name in self._jobs:
                self._fork(name)
            self._supervise(on_ready)
        finally:
            first, *rest = self._processes()
            _stop(rest)
            _stop([first])
        if first.exitcode == _EXIT_MISTAKE:
            sys.exit(1)  # the child has said why

    def _on_signal(self, *_: object) -> None:
        self._stopping = True

    def _processes(self) -> list[BaseProcess]:
        return [child.process for child in self._children.values()]

    def _supervise(self, on_ready: Callable[[], None]) -> None:
        unready = len(self._jobs)
        while not self._stopping:
            sentinels = [process.sentinel for process in self._processes()]
            readable = wait([self._master_end, *sentinels], timeout=_POLL_S)
            if self._master_end in readable:
                self._master_end.recv(len(_READY))
                unready -= 1
                if unready == 0:
                    on_ready()
            self._replace_the_dead()

    def _replace_the_dead(self) -> None:
        for name, child in list(self._children.items()):
            status = child.process.exitcode
            if status is None:
                continue
            if status == _EXIT_MISTAKE:
                raise MistakeError(f"The {name} could not start.")
            age_s = time.monotonic() - child.born_at
            time.sleep(max(_SHORTEST_LIFE_S - age_s, 0))
            if not self._stopping:
                log.warning("The %s ended with status %d, and is being replaced.", name, status)
                self._fork(name)

    def _fork(self, name: str) -> None:
        process = multiprocessing.get_context("fork").Process(target=self._be_child, args=(name,))
        process.start()
        self._children[name] = _Child(process, born_at=time.monotonic())
        log.info("The %s is process %d.", name, process.pid)

    # The rest runs in a child.

    def _be_child(self, name: str) -> None:
        self._master_end.close()
        with logging_to_stderr(self._trace):
            try:
                run_until_signalled(partial(self._run_job, self._jobs[name]))
            except MistakeError as error:
                log.error("%s", error)
                sys.exit(_EXIT_MISTAKE)

    async def _run_job(self, job: Job, stop: asyncio.Event) -> None:
        loop = asyncio.get_running_loop()

        def on_orphaned() -> None:
            loop.remove_reader(self._child_end.fileno())
            loop.call_later(_GRACE_S, os._exit, 1)
            stop.set()

        def say_ready() -> None:
            self._child_end.sendall(_READY)

        # The master never writes, so this end becomes readable only when the master has gone.
        loop.add_reader(self._child_end.fileno(), on_orphaned)
        if not self._stopping:  # a signal may have come before our own handlers
            await job(stop, say_ready)


def _stop(processes: list[BaseProcess]) -> None:
    """Ask the processes to stop, and kill any that has not done so in time."""
    deadline = time.monotonic() + _GRACE_S
    for process in processes:
        process.terminate()
    for process in processes:
        process.join(max(deadline - time.monotonic(), 0))
        process.kill()
        process.join()
