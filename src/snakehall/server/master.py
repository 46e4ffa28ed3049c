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
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from ..mistakes import MistakeError
from .logs import logging_to_stderr
from .process import run_until_signalled

log = logging.getLogger(__name__)

# Runs until the event is set, and calls back once it is serving.
Job = Callable[[asyncio.Event, Callable[[], None]], Coroutine[None, None, None]]

_GRACE_S = 5
_SHORTEST_LIFE_S = 1
_MISTAKE = 78  # an exit status: starting again would not help


class Master:
    def __init__(self, jobs: dict[str, Job], trace: bool) -> None:
        """The first job is stopped last."""
        self._jobs = jobs
        self._trace = trace
        self._children: dict[str, tuple[BaseProcess, float]] = {}
        # Only the master holds `_alive`, so the children hear of its death however it comes.
        # They say that they are ready through the same pair.
        self._alive, self._lifeline = socket.socketpair()
        self._stopping = False

    def run(self, on_ready: Callable[[], None]) -> None:
        for number in signal.SIGINT, signal.SIGTERM:
            signal.signal(number, self._on_signal)
        try:
            for name in self._jobs:
                self._fork(name)
            unready = len(self._jobs)
            while not self._stopping:
                sentinels = [process.sentinel for process, _ in self._children.values()]
                if self._alive in wait([self._alive, *sentinels], timeout=0.2):
                    self._alive.recv(1)
                    if (unready := unready - 1) == 0:
                        on_ready()
                self._replace_the_dead()
        finally:
            first, *rest = (process for process, _ in self._children.values())
            _stop(rest)
            _stop([first])
        if first.exitcode == _MISTAKE:
            sys.exit(1)  # it has said why

    def _on_signal(self, *_: object) -> None:
        self._stopping = True

    def _replace_the_dead(self) -> None:
        for name, (process, born_at) in list(self._children.items()):
            if process.exitcode == _MISTAKE:
                raise MistakeError(f"The {name} could not start.")
            if process.exitcode is not None:
                time.sleep(max(born_at + _SHORTEST_LIFE_S - time.monotonic(), 0))
                if not self._stopping:
                    log.warning(
                        "The %s ended with status %d, and is being replaced.",
                        name,
                        process.exitcode,
                    )
                    self._fork(name)

    def _fork(self, name: str) -> None:
        process = multiprocessing.get_context("fork").Process(target=self._be_child, args=(name,))
        process.start()
        self._children[name] = process, time.monotonic()
        log.info("The %s is process %d.", name, process.pid)

    def _be_child(self, name: str) -> None:
        self._alive.close()

        async def main(stop: asyncio.Event) -> None:
            def orphaned() -> None:
                loop.remove_reader(self._lifeline.fileno())
                loop.call_later(_GRACE_S, os._exit, 1)
                stop.set()

            loop = asyncio.get_running_loop()
            loop.add_reader(self._lifeline.fileno(), orphaned)
            if not self._stopping:  # a signal may have come before our own handlers
                await self._jobs[name](stop, lambda: self._lifeline.sendall(b"!"))

        with logging_to_stderr(self._trace):
            try:
                run_until_signalled(main)
            except MistakeError as error:
                log.error("%s", error)
                sys.exit(_MISTAKE)


def _stop(processes: list[BaseProcess]) -> None:
    deadline = time.monotonic() + _GRACE_S
    for process in processes:
        process.terminate()
    for process in processes:
        process.join(max(deadline - time.monotonic(), 0))
        process.kill()
        process.join()
