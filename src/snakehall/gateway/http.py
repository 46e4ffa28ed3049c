"""uvicorn's HTTP connection, with the deadline and the bounds that it lacks.

Bytes are not parsed as they come. They wait here, with reading paused, and the gateway's
`TimeSlices` has them parsed a slice at a time between ticks. The socket always has a deadline in
`PendingSockets`: a short one while we wait for a request, and a long one while we answer it.
"""

import asyncio
from typing import Any

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

from .gateway import Gateway

# A client has this long to take the next 64 KiB or so of a response.
_RESPONSE_TIMEOUT_S = 120
_SLICE_BYTES = 2048


class HttpConnection(H11Protocol):
    def __init__(self, gateway: Gateway, **uvicorn_arguments: Any) -> None:
        super().__init__(**uvicorn_arguments)
        self._pending = gateway.pending
        self._parsing = gateway.http_parsing
        self._patience_s = gateway.limits.handshake_timeout_s
        self._answering = False  # A whole request has come, and its response is not complete.
        self._queued = False  # A call of `_parse` is waiting for its time slice.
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
        if self._queued or not self._unparsed:
            return
        # A request that is sent ahead waits until the one before it has been answered.
        if self.conn.their_state is not h11.DONE:
            self._queued = True
            self._parsing.add(self._parse)

    def _parse(self) -> None:
        """Give uvicorn one slice of what has come."""
        if self.transport.is_closing():
            return
        if self.transport.get_protocol() is not self:
            return  # The socket has become a WebSocket.
        data = self._unparsed[:_SLICE_BYTES]
        self._unparsed = self._unparsed[_SLICE_BYTES:]
        self._queued = False
        if not self._unparsed and not self.flow.read_paused:
            self.transport.resume_reading()

        super().data_received(data)

        if self._unparsed and not self.transport.is_closing():
            self.transport.pause_reading()
            self._parse_soon()
        if not self._answering and self._owes_response():
            self._answering = True
            self._pending.enter(self.transport, _RESPONSE_TIMEOUT_S)

    def _owes_response(self) -> bool:
        """Return whether a whole request has come, and has not been answered in full."""
        if not self.cycle:
            return False
        return not self.cycle.more_body and not self.cycle.response_complete

    def on_response_complete(self) -> None:
        self._answering = False
        if not self.transport.is_closing():
            unsent_bytes = self.transport.get_write_buffer_size()
            patience_s = _RESPONSE_TIMEOUT_S if unsent_bytes else self._patience_s
            self._pending.enter(self.transport, patience_s)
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
