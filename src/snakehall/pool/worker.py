"""A supervised process, which does one job at a time.

A worker that overruns a call of the sandbox, or that dies, is replaced, and its job is done again.
An overrun is the fault of the brain whose call was running. A death is nobody's, unless it comes
twice in one job. `players/sandbox/calls.py` says how a brain is then stopped.
"""

import gc
import multiprocessing.connection
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from typing import Any

from ..mistakes import MistakeError
from ..players.process.system import Gauge, exit_with_children, kill_with_children
from ..players.sandbox.calls import Call, calls

# The backstop is in seconds of a worker's CPU time, so a busy machine does not reach it.
BACKSTOP_S = 30
BACKSTOP_FACTOR = 60  # times the time that a call's fuel stands for

_STACK_BYTES = 16 << 20  # the sandbox needs more than Windows gives a main thread
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # a search makes many, and leaves none for the collector
_CONTEXT = multiprocessing.get_context("spawn")


@dataclass(eq=False)
class Job:
    work: Callable[[], Any]
    urls: frozenset[str] = frozenset()  # none of these may be in another job meanwhile
    stops: dict[int, int] = field(default_factory=dict)
    has_lost_a_worker: bool = False

    def note_loss(self, call: Call, has_overrun: bool) -> None:
        """Prepare to be done again, or raise MistakeError if that would be of no use."""
        if (has_overrun or self.has_lost_a_worker) and call.most_ms:
            self.stops[call.seed] = call.number
        elif self.has_lost_a_worker:
            raise MistakeError("A process that plays the games was killed, and then another.")
        self.has_lost_a_worker = True


class WorkerLostError(Exception):
    """A worker has died or has overrun, and has been ended."""

    def __init__(self, has_overrun: bool) -> None:
        self.has_overrun = has_overrun


class Worker:
    """Our end of one process."""

    def __init__(self, settle_in: Callable[[], None]) -> None:
        """Start the process, which first calls `settle_in`."""
        self.call = _CONTEXT.RawValue(Call)
        self.pipe, theirs = _CONTEXT.Pipe()
        # As a daemon it cannot hold up our own end, even if an interrupt keeps us from ending it.
        self._process = _CONTEXT.Process(
            target=_work, args=(theirs, self.call, settle_in), daemon=True
        )
        with _ignoring_ctrl_c():
            self._process.start()
        theirs.close()
        assert self._process.pid
        self._pid = self._process.pid
        self._gauge = Gauge(self._pid)
        self._watched: tuple[int, int] | None = None  # the call that was running at the last look
        self._cpu_at_first_look_s = 0.0
        self._result: Any = None

    def give(self, job: Job) -> None:
        self._watched = None
        with suppress(OSError):  # if it has died, waiting for it finds that out
            self.pipe.send((job.work, job.stops))

    def wait(self, most_s: float) -> bool:
        """Wait for the job to be done, and tell whether it is. Raise WorkerLostError."""
        try:
            if self.pipe.poll(most_s):
                self._result = self.pipe.recv()
                return True
            has_overrun = self._has_overrun()
            if not has_overrun:
                return False
        except (EOFError, OSError):
            has_overrun = False
        self.end()
        raise WorkerLostError(has_overrun)

    def take_result(self) -> Any:
        """Return what the finished job has returned, or raise what it has raised."""
        result = self._result
        self._result = None
        if isinstance(result, Exception):
            raise result
        return result

    def memory_bytes(self) -> int:
        try:
            return self._gauge.memory_bytes()
        except OSError:
            return 0

    def kill(self) -> None:
        """Stop the process without waiting. Whoever is waiting for its job then ends it."""
        if sys.platform == "win32":
            kill_with_children(self._pid)
        self._process.kill()

    def end(self) -> None:
        self.kill()
        self._process.join()
        self.pipe.close()

    def _has_overrun(self) -> bool:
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


@contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    """A new process inherits this, so Ctrl+C gives no traceback even while it starts."""
    if threading.current_thread() is not threading.main_thread():  # no other may change it
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _work(pipe: Connection, call: Call, settle_in: Callable[[], None]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    calls.running = call
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    settle_in()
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
        exit_with_children(1)


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    exit_with_children(1)
