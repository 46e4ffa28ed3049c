"""uvicorn's HTTP connection, with the deadline and the bounds that it lacks."""

import asyncio
from typing import Any

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

from .gateway import Gateway

# For a client to take the next 64 KiB or so of a response.
_RESPONSE_TIMEOUT_S = 120
_SLICE_BYTES = 2048


class HttpConnection(H11Protocol):
    def __init__(self, gateway: Gateway, **uvicorn_arguments: Any) -> None:
        super().__init__(**uvicorn_arguments)
        self._pending = gateway.pending
        self._parsing = gateway.http_parsing
        self._patience_s = gateway.limits.handshake_timeout_s
        self._answering = self._queued = False
        self._unparsed = b""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        body = f"No whole request came within {self._patience_s:g} s (handshake_timeout_s).\n"
        farewell = f"HTTP/1.1 408 Request Timeout\r\nconnection: close\r\n\r\n{body}"
        self._pending.enter(transport, self._patience_s, farewell.encode())

    def data_received(self, data: bytes) -> None:
        self._unparsed += data
        self.transport.pause_reading()
        self._parse_soon()

    def _parse_soon(self) -> None:
        # A request that is sent ahead waits until the one before it has been answered.
        if self._unparsed and not self._queued and self.conn.their_state is not h11.DONE:
            self._queued = True
            self._parsing.add(self._parse)

    def _parse(self) -> None:
        if self.transport.is_closing() or self.transport.get_protocol() is not self:
            return
        data, self._unparsed = self._unparsed[:_SLICE_BYTES], self._unparsed[_SLICE_BYTES:]
        self._queued = False
        if not (self._unparsed or self.flow.read_paused):
            self.transport.resume_reading()
        super().data_received(data)
        if self._unparsed and not self.transport.is_closing():
            self.transport.pause_reading()
            self._parse_soon()
        if self.cycle and not (
            self.cycle.more_body or self.cycle.response_complete or self._answering
        ):
            self._answering = True
            self._pending.enter(self.transport, _RESPONSE_TIMEOUT_S)

    def on_response_complete(self) -> None:
        self._answering = False
        if not self.transport.is_closing():
            unread = self.transport.get_write_buffer_size()
            self._pending.enter(self.transport, _RESPONSE_TIMEOUT_S if unread else self._patience_s)
        super().on_response_complete()
        self._parse_soon()

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._answering:
            self._pending.enter(self.transport, _RESPONSE_TIMEOUT_S)

    def handle_websocket_upgrade(self, event: h11.Request) -> None:
        self._pending.leave(self.transport)
        self._unparsed = b""
        self.transport.resume_reading()
        super().handle_websocket_upgrade(event)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._pending.leave(self.transport)
