"""Sockets that are in no room: HTTP, handshakes, and connections on their way out."""

import asyncio
import logging

from ..clock import Clock, Timer

log = logging.getLogger(__name__)


class PendingSockets:
    """Each of these sockets has a deadline.

    When there are too many, the oldest is closed, so idle sockets cannot lock anyone out.
    """

    def __init__(self, clock: Clock, capacity: int) -> None:
        self._clock = clock
        self._capacity = capacity
        self._deadlines: dict[asyncio.Transport, Timer] = {}

    def __len__(self) -> int:
        return len(self._deadlines)

    def enter(self, transport: asyncio.Transport, patience_s: float, farewell: bytes = b"") -> None:
        """Start, or restart, the socket's deadline. `farewell` is written if it runs out."""

        def expire() -> None:
            if farewell and not transport.is_closing():
                transport.write(farewell)
            self._evict(transport)

        self.leave(transport)
        self._deadlines[transport] = self._clock.call_later(patience_s, expire)
        if len(self._deadlines) > self._capacity:
            log.warning("closed the oldest idle socket: over max_http_connections")
            oldest = next(iter(self._deadlines))
            self._evict(oldest)

    def leave(self, transport: asyncio.Transport) -> None:
        if timer := self._deadlines.pop(transport, None):
            timer.cancel()

    def _evict(self, transport: asyncio.Transport) -> None:
        self.leave(transport)
        transport.abort()
