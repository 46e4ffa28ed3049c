"""uvicorn's HTTP connection, with the deadline and the bound that it lacks."""

import asyncio
from typing import Any

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

from .gateway import Gateway

# For the whole of a response, however slowly it is read.
_RESPONSE_TIMEOUT_S = 120


class HttpConnection(H11Protocol):
    def __init__(self, gateway: Gateway, **uvicorn_arguments: Any) -> None:
        super().__init__(**uvicorn_arguments)
        self._pending = gateway.pending
        self._patience_s = gateway.limits.handshake_timeout_s
        self._answering = False

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        body = f"No whole request came within {self._patience_s:g} s (handshake_timeout_s).\n"
        farewell = f"HTTP/1.1 408 Request Timeout\r\nconnection: close\r\n\r\n{body}"
        self._pending.enter(transport, self._patience_s, farewell.encode())

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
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

    def handle_websocket_upgrade(self, event: h11.Request) -> None:
        self._pending.leave(self.transport)
        super().handle_websocket_upgrade(event)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._pending.leave(self.transport)
