"""One connection to a server, in any protocol."""

import asyncio
import os
import socket
from collections.abc import Callable

from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.protocol import State
from websockets.uri import parse_uri

from ..mistakes import MistakeError
from ..protocols.wire import Data, Ping, Said
from .address import Address

CONNECT_TIMEOUT_S = 5


class ConnectError(MistakeError):
    """The server is not there, or will not have us."""

    code = ""  # of the server's refusal, if it gave one


class Link(asyncio.Protocol):
    """Hands on each WebSocket message or piece of TCP as it is; `side` can decode it."""

    _transport: asyncio.Transport

    def __init__(
        self, address: Address, on_data: Callable[[Data], None], on_pong: Callable[[], None]
    ) -> None:
        self.side = address.wire.client()
        self.closed = asyncio.Event()
        self._address = address
        self._on_data = on_data
        self._on_pong = on_pong
        self._ready = asyncio.Event()
        self._fragments: list[Frame] = []
        self._websocket = None
        if address.wire.websocket:
            uri = parse_uri(address.url("ws") + self.side.path(address.room))
            self._websocket = ClientProtocol(uri, max_size=1 << 26)

    async def open(self) -> None:
        at = self._address
        try:
            async with asyncio.timeout(CONNECT_TIMEOUT_S):
                loop = asyncio.get_running_loop()
                await loop.create_connection(lambda: self, at.host, at.port, ssl=at.secure or None)
                await self._ready.wait()
        except (OSError, UnicodeError) as error:
            self.close()
            raise ConnectError(f"No server answers at {at}: {_reason(error)}.") from None
        if self._websocket and self._websocket.handshake_exc:
            raise ConnectError(
                f"The server at {at} does not speak {at.wire.name}: "
                f"{self._websocket.handshake_exc}."
            )

    def close(self) -> None:
        if self._websocket and self._websocket.state is State.OPEN:
            self._websocket.send_close(1000)
            self._flush()
        if hasattr(self, "_transport"):
            self._transport.close()

    def say(self, message: Said) -> bool:
        """False if the protocol has no way to."""
        data = self.side.send(message)
        self.write(data)
        return data is not None

    def ping(self) -> bool:
        """The protocol's own if it has one, else WebSocket's. False if there is neither."""
        if self.say(Ping()):
            return True
        if self._websocket and self._websocket.state is State.OPEN:
            self._websocket.send_ping(b"")
            self._flush()
        return self._websocket is not None

    def write(self, data: Data | None) -> None:
        if data is None or self._transport.is_closing():
            return
        if not self._websocket:
            assert isinstance(data, bytes)
            self._transport.write(data)
        elif self._websocket.state is State.OPEN:
            if isinstance(data, str):
                self._websocket.send_text(data.encode())
            else:
                self._websocket.send_binary(data)
            self._flush()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = transport  # type: ignore[assignment]
        if self._websocket:
            self._websocket.send_request(self._websocket.connect())
            self._flush()
        else:
            self._ready.set()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._websocket:
            self._websocket.receive_eof()
        self._ready.set()
        self.closed.set()

    def data_received(self, data: bytes) -> None:
        if not self._websocket:
            return self._on_data(bytes(data))
        self._websocket.receive_data(data)
        for event in self._websocket.events_received():
            if not isinstance(event, Frame):
                self._ready.set()
            elif event.opcode is Opcode.PONG:
                self._on_pong()
            elif event.opcode in (Opcode.TEXT, Opcode.BINARY, Opcode.CONT):
                self._assemble(event)
        self._flush()
        if self._websocket.close_expected() or self._websocket.handshake_exc:
            self._transport.close()
        return None

    def _assemble(self, frame: Frame) -> None:
        self._fragments.append(frame)
        if frame.fin:
            frames, self._fragments = self._fragments, []
            data = b"".join([part.data for part in frames])
            self._on_data(
                data.decode(errors="replace") if frames[0].opcode is Opcode.TEXT else data
            )

    def _flush(self) -> None:
        assert self._websocket
        if (data := self._websocket.data_to_send()) and not self._transport.is_closing():
            self._transport.write(b"".join(data))


def _reason(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return f"nothing came within {CONNECT_TIMEOUT_S} seconds"
    if isinstance(error, socket.gaierror | UnicodeError):
        return "there is no such host"
    if isinstance(error, ConnectionError) and error.errno:
        return os.strerror(error.errno).lower()
    # A name with an IPv4 and an IPv6 address fails twice, and asyncio then raises a bare OSError.
    if type(error) is OSError and error.errno is None:
        return "connection refused"
    return str(error)
