"""Noticing a brain that does not return, and getting out of it."""

import ctypes
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

STUCK_S = 2.0


class Interrupted(BaseException):
    """Not an Exception, so that a brain's own `except Exception` lets it through."""


class Watchdog:
    """Stops a stuck call only once `superseded`, since it may just be waiting in a debugger."""

    def __init__(
        self, on_stuck: Callable[[FrameType], None], superseded: Callable[[], bool]
    ) -> None:
        self._on_stuck = on_stuck
        self._superseded = superseded
        self._call: tuple[int, float] | None = None  # its thread, and when it began
        self._lock = threading.Lock()  # so that Interrupted is never raised outside `watching`
        threading.Thread(target=self._patrol, name="watchdog", daemon=True).start()

    @contextmanager
    def watching(self) -> Iterator[None]:
        try:
            self._call = threading.get_ident(), time.monotonic()
            yield
        finally:
            with self._lock:
                self._call = None

    def _patrol(self) -> None:
        reported = None
        while True:
            time.sleep(STUCK_S / 4)
            with self._lock:
                if self._call is None or time.monotonic() - self._call[1] < STUCK_S:
                    continue
                thread = self._call[0]
                if self._call != reported:
                    reported = self._call
                    self._on_stuck(sys._current_frames()[thread])
                if self._superseded():
                    self._call = None
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        ctypes.c_ulong(thread), ctypes.py_object(Interrupted)
                    )
