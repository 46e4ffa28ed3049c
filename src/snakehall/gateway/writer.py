"""Writing to one client, which may not be reading."""

import asyncio
import socket
from contextlib import suppress

from .limits import SEND_BUFFER_BYTES


class BorrowedSocket(socket.socket):
    """A transport's socket, to send on directly. The transport still owns it, and closes it.

    It stays open until `connection_lost` is over.
    """

    __slots__ = ()

    def __del__(self) -> None:
        self.detach()


class Writer:
    """A writer knows whether its client is backed up, and bounds what may queue for it."""

    __slots__ = ("_backlog", "_limit", "_transport", "backed_up_at", "frames_skipped", "socket")

    def __init__(self, transport: asyncio.Transport, max_backlog_bytes: int) -> None:
        own = transport.get_extra_info("socket")
        self.socket = BorrowedSocket(own.family, own.type, own.proto, own.fileno())
        self.backed_up_at: float | None = None  # since when the kernel has left bytes with us
        self.frames_skipped = 0
        self._transport = transport
        self._limit = max_backlog_bytes
        self._backlog = 0  # the bytes written since it became backed up
        # This has `pause_writing` called as soon as the kernel leaves one byte with us.
        transport.set_write_buffer_limits(high=0)
        self.set_option(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.set_option(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)

    @property
    def backed_up(self) -> bool:
        return self.backed_up_at is not None

    @property
    def overflowed(self) -> bool:
        return self._backlog > self._limit

    def set_option(self, level: int, option: int, value: int) -> None:
        with suppress(OSError):  # the client may have gone already
            self.socket.setsockopt(level, option, value)

    def write(self, data: bytes) -> None:
        """Send what may not be skipped. It queues up to a bound, and then the client is dropped."""
        if not data or self._transport.is_closing():
            return
        if self.backed_up_at is not None:
            self._backlog += len(data)
            if self.overflowed:
                self._transport.abort()
                return
        self._transport.write(data)

    def drained(self) -> None:
        """Note that the kernel has taken all that was queued."""
        self.backed_up_at = None
        self._backlog = 0
