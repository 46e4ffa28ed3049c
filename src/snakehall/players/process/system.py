"""Measuring other processes, and ending them. psutil is imported only once it is needed."""

import os
import signal
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    import psutil


class Gauge:
    """Measures one process from outside. Each method raises OSError if the process has gone."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._process: psutil.Process | None = None

    def cpu_s(self) -> float:
        if sys.platform == "linux":
            # The clock that clock_getcpuclockid(3) names. What psutil reads counts in 10 ms.
            return time.clock_gettime(~self._pid << 3 | 2)
        with _as_os_error():
            times = self._find_process().cpu_times()
        return times.user + times.system

    def memory_bytes(self) -> int:
        with _as_os_error():
            return self._find_process().memory_info().rss

    def wants_to_run(self) -> bool | None:
        """Tell whether it is running, or waiting for a core or the disk. Only Linux knows."""
        import psutil

        if not psutil.LINUX:
            return None
        with _as_os_error():
            return self._find_process().status() in (
                psutil.STATUS_RUNNING,
                psutil.STATUS_DISK_SLEEP,
            )

    def _find_process(self) -> "psutil.Process":
        import psutil

        if self._process:
            return self._process
        process = psutil.Process(self._pid)
        if psutil.WINDOWS and sys.prefix != sys.base_prefix:
            # There, a virtual environment's python only launches the real one.
            children = process.children()
            if not children:
                return process
            process = children[0]
        self._process = process
        return process


@contextmanager
def _as_os_error() -> Iterator[None]:
    import psutil

    try:
        yield
    except psutil.Error:
        raise ProcessLookupError from None


def kill(pids: Iterable[int]) -> None:
    for pid in pids:
        with suppress(OSError):
            os.kill(pid, getattr(signal, "SIGKILL", signal.SIGTERM))


def kill_descendants(pid: int) -> None:
    """Stop them all before killing any, or one that was started meanwhile would be missed."""
    import psutil

    found: set[int] = set()
    try:
        while new := {each.pid for each in psutil.Process(pid).children(recursive=True)} - found:
            found |= new
            _suspend(new)
    except psutil.Error:
        pass  # it has gone
    finally:
        kill(found)


def kill_with_children(pid: int) -> None:
    try:
        _suspend([pid])
        kill_descendants(pid)
    finally:
        kill([pid])


def exit_with_children(status: int) -> NoReturn:
    """End this process at once, and all that it has started."""
    try:
        kill_descendants(os.getpid())
    finally:
        os._exit(status)


def _suspend(pids: Iterable[int]) -> None:
    import psutil

    for pid in pids:
        with suppress(psutil.Error):
            psutil.Process(pid).suspend()
