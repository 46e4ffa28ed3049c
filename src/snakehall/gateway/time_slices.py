"""Work that may pile up, done a little at a time so that ticks come in between."""

import asyncio
import time
from collections import deque
from collections.abc import Callable

_SLICE_S = 0.004


class TimeSlices:
    """Jobs run in order, and give the loop back once they have had it for `_SLICE_S`."""

    def __init__(self) -> None:
        self._jobs: deque[Callable[[], None]] = deque()

    def add(self, job: Callable[[], None]) -> None:
        if not self._jobs:
            asyncio.get_running_loop().call_soon(self._work)
        self._jobs.append(job)

    def _work(self) -> None:
        until = time.perf_counter() + _SLICE_S
        try:
            while self._jobs and time.perf_counter() < until:
                job = self._jobs.popleft()
                job()
        finally:
            if self._jobs:
                asyncio.get_running_loop().call_soon(self._work)
