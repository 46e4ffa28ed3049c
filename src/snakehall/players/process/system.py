"""Looking at other processes, and ending them. psutil is imported only when that is needed."""

import os
import signal
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple


class Usage(NamedTuple):
    cpu_s: float
    memory_bytes: int
    held_up: bool  # it wants the CPU or the disk, or someone has stopped it


def usage_of(pid: int) -> Usage:
    """Raises ProcessLookupError if it has gone."""
    import psutil

    # Only Linux tells a process that waits for the CPU from one that sleeps.
    held_up = (
        psutil.STATUS_STOPPED,
        psutil.STATUS_DISK_SLEEP,
        *[psutil.STATUS_RUNNING] * psutil.LINUX,
    )
    try:
        process = psutil.Process(pid)
        if psutil.WINDOWS and sys.prefix != sys.base_prefix:  # there, a venv's python is a launcher
            process = next(iter(process.children()), process)
        return Usage(
            sum(process.cpu_times()[:2]), process.memory_info().rss, process.status() in held_up
        )
    except psutil.Error:
        raise ProcessLookupError from None


def descendants(pid: int) -> list[int]:
    import psutil

    try:
        return [child.pid for child in psutil.Process(pid).children(recursive=True)]
    except psutil.Error:
        return []


def kill(pids: Iterable[int]) -> None:
    for pid in pids:
        with suppress(OSError):
            os.kill(pid, getattr(signal, "SIGKILL", signal.SIGTERM))


def kill_with_children(pid: int) -> None:
    kill([pid, *descendants(pid)])
