"""Letting a few things go ahead at once, fairly between those who ask."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class Turns:
    """Whoever has just had a turn goes behind every other asker, however many more she wants."""

    def __init__(self, at_once: int) -> None:
        self.wanted = 0  # how many are being held or waited for
        self._free = at_once
        # The asker whose turn is next comes first.
        self._waiting: dict[str, deque[asyncio.Future[None]]] = {}

    @asynccontextmanager
    async def turn(self, asker: str) -> AsyncIterator[None]:
        """Wait for a turn, and hold it while the context lasts."""
        granted: asyncio.Future[None] = asyncio.Future()
        self._waiting.setdefault(asker, deque()).append(granted)
        self.wanted += 1
        self._grant()
        try:
            await granted
            await asyncio.sleep(0)  # work that never waits would otherwise run back to back
            yield
        finally:
            self.wanted -= 1
            if not granted.cancelled():
                self._free += 1
            self._grant()

    def _grant(self) -> None:
        while self._free and self._waiting:
            asker = next(iter(self._waiting))
            queue = self._waiting.pop(asker)
            granted = queue.popleft()
            if not granted.cancelled():
                self._free -= 1
                granted.set_result(None)
            if queue:
                self._waiting[asker] = queue  # now behind every other asker
