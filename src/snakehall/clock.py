"""The event loop and its time. The server reads no other clock, so tests can replace it."""

import asyncio
import math
import sys
import time
from collections.abc import Callable, Coroutine
from typing import Protocol, TypeVar

T = TypeVar("T")

_PULSE_S = 0.1
_LONGEST_GAP_S = 0.25  # between two pulses of a process that is awake
_TIMERS_EARLY_S = 0.02  # on Windows, the loop's timers may ring this early


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock:
    """A clock stands still while its process does, so no deadline blames anyone for that.

    It takes its own pulse ten times a second. A long gap between two pulses means that the process
    was stopped, as under a laptop's lid, and that time is left out of every later reading.
    """

    def __init__(self) -> None:
        self.lost_s = 0.0  # all the time that it has stood still
        self._seen_at = math.inf  # until its pulse starts

    def now(self) -> float:
        real = time.monotonic()
        if real > self._seen_at + _LONGEST_GAP_S:
            self.lost_s += real - self._seen_at - _LONGEST_GAP_S
            self._seen_at = real
        return real - self.lost_s

    def calendar(self) -> float:
        """Return the date and time, in seconds since 1970. This never stands still."""
        return time.time()

    def call_later(self, delay_s: float, callback: Callable[[], None]) -> Timer:
        if self._seen_at == math.inf:
            self._pulse()
        return _Alarm(self, delay_s, callback)

    def _pulse(self) -> None:
        self.now()  # counts any gap since the last pulse
        self._seen_at = time.monotonic()
        asyncio.get_running_loop().call_later(_PULSE_S, self._pulse)


class _Alarm:
    """An alarm is a timer of the loop's that waits on if the clock has stood still meanwhile."""

    def __init__(self, clock: Clock, delay_s: float, callback: Callable[[], None]) -> None:
        self._clock = clock
        self._callback = callback
        self._due = clock.now() + delay_s
        self._handle = asyncio.get_running_loop().call_later(delay_s, self._ring)

    def cancel(self) -> None:
        self._handle.cancel()

    def _ring(self) -> None:
        left_s = self._due - self._clock.now()
        if left_s > _TIMERS_EARLY_S:
            self._handle = asyncio.get_running_loop().call_later(left_s, self._ring)
        else:
            self._callback()


def run(main: Coroutine[None, None, T]) -> T:
    """Do as `asyncio.run` does, on the best loop that this platform has."""
    with asyncio.Runner(loop_factory=_loop_factory()) as runner:
        return runner.run(main)


def _loop_factory() -> Callable[[], asyncio.AbstractEventLoop] | None:
    if sys.platform == "win32":
        from .windows_loop import WindowsLoop

        return WindowsLoop
    try:
        from uvloop import new_event_loop
    except ImportError:
        return None
    return new_event_loop
