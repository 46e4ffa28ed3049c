"""A connection that speaks a raw TCP protocol."""

import asyncio
import math
import socket

from ..clock import Timer
from ..protocols.wire import Wire
from .addresses import parse_address
from .connection import Connection
from .feed import Wrapper
from .gateway import Gateway

# The kernel closes a connection once this many keep-alive probes have gone unanswered.
_PROBES = 2


def _as_is(payload: bytes | None) -> bytes:
    return payload or b""


class TcpConnection(Connection):
    def __init__(self, gateway: Gateway, wire: Wire, room: str) -> None:
        super().__init__(gateway)
        self.wire = wire
        self.room = room
        self._heartbeat_due: Timer | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        peer = transport.get_extra_info("peername")
        if not peer:
            self.drop("gone before it was accepted")
            return
        address = str(parse_address(peer[0]))
        self._enter(self.wire, self.room, address, options={})

        keepalive_s = self.gateway.limits.keepalive_s
        if self.subscription and keepalive_s:
            if self.side.silence_limit_s:
                self._expect_heartbeat()
            else:
                self._keep_alive_by_tcp(math.ceil(keepalive_s))

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        if self._heartbeat_due:
            self._heartbeat_due.cancel()

    def wrapper(self) -> Wrapper:
        return _as_is

    def _parse(self, data: bytes) -> None:
        self._receive(data)

    def _expect_heartbeat(self) -> None:
        """Time the client out if it has been silent for too long, or else look again later."""
        left_s = self.heard_at + self.side.silence_limit_s - self.gateway.clock.now()
        if left_s > 0:
            self._heartbeat_due = self.gateway.clock.call_later(left_s, self._expect_heartbeat)
        else:
            self._time_out("a heartbeat")

    def _keep_alive_by_tcp(self, every_s: int) -> None:
        """Have the kernel probe the client, with whichever of these options the system has."""
        self.writer.set_option(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        give_up_after_s = (_PROBES + 1) * every_s
        options = {
            "TCP_KEEPIDLE": every_s,
            "TCP_KEEPALIVE": every_s,  # macOS's name for the same
            "TCP_KEEPINTVL": every_s,
            "TCP_KEEPCNT": _PROBES,
            # No probe is sent while a broadcast waits to be acknowledged.
            "TCP_USER_TIMEOUT": give_up_after_s * 1000,
        }
        for name, value in options.items():
            if hasattr(socket, name):
                self.writer.set_option(socket.IPPROTO_TCP, getattr(socket, name), value)
