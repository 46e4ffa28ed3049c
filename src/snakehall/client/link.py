"""One connection to a server, in any protocol."""

import asyncio
import os
import socket
from collections.abc import Callable
from dataclasses import replace
from http import HTTPStatus

from websockets.client import ClientProtocol
from websockets.exceptions import InvalidStatus
from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import State
from websockets.uri import parse_uri

from ..mistakes import MistakeError
from ..protocols.wire import Data, Ping, Said
from ..wording.quoting import quote
from .address import Address

CONNECT_TIMEOUT_S = 5
_LARGEST_MESSAGE_BYTES = 64 * 1024 * 1024


class ConnectError(MistakeError):
    """The server is not there, or will not have us."""

    code = ""  # the code of the server's refusal, if it gave one


class WrongPrefixError(ConnectError):
    """The server has no hall under the address's path, which was most likely meant as a room."""

    def __init__(self, address: Address) -> None:
        above, _, last_part = address.prefix.rpartition("/")
        room_page = f"{replace(address, prefix=above).url('http')}/play/{last_part}"
        super().__init__(
            f"The server at {address} has nothing at {quote(address.prefix)}. "
            f"If {quote(last_part)} is a room, its address is {room_page}"
        )


class Link(asyncio.Protocol):
    """A link hands each WebSocket message, or piece of TCP, to `on_data` as it comes.

    It decodes nothing itself. Its `side` can, for a caller that wants the messages.
    """

    _transport: asyncio.Transport

    def __init__(
        self, address: Address, on_data: Callable[[Data], None], on_pong: Callable[[], None]
    ) -> None:
        self.side = address.wire.client()
        self.closed = asyncio.Event()
        self._address = address
        self._on_data = on_data
        self._on_pong = on_pong
        self._ready = asyncio.Event()  # The handshake is over, whether or not it worked.
        self._fragments: list[Frame] = []
        self._websocket = None
        if address.wire.websocket:
            uri = parse_uri(address.url("ws") + self.side.path(address.room))
            self._websocket = ClientProtocol(uri, max_size=_LARGEST_MESSAGE_BYTES)

    async def open(self) -> None:
        """Connect and finish any handshake, or raise ConnectError."""
        address = self._address
        loop = asyncio.get_running_loop()
        tls = True if address.secure else None
        try:
            async with asyncio.timeout(CONNECT_TIMEOUT_S):
                await loop.create_connection(lambda: self, address.host, address.port, ssl=tls)
                await self._ready.wait()
        except (OSError, UnicodeError) as error:
            self.close()
            raise ConnectError(f"No server answers at {address}: {_explain(error)}.") from None
        if self._websocket and self._websocket.handshake_exc:
            raise _explain_handshake(self._websocket.handshake_exc, address)

    def close(self) -> None:
        if self._websocket and self._websocket.state is State.OPEN:
            self._websocket.send_close(CloseCode.NORMAL_CLOSURE)
            self._flush()
        if hasattr(self, "_transport"):  # It has none if it never connected.
            self._transport.close()

    def say(self, message: Said) -> bool:
        """Send a message, and return whether the protocol has a way to say it."""
        data = self.side.send(message)
        self.write(data)
        return data is not None

    def ping(self) -> bool:
        """Send the protocol's own ping, or else WebSocket's. Return False if there is neither."""
        if self.say(Ping()):
            return True
        if self._websocket and self._websocket.state is State.OPEN:
            self._websocket.send_ping(b"")
            self._flush()
        return self._websocket is not None

    def write(self, data: Data | None) -> None:
        """Send what `side` has encoded. It is dropped if the link is closing."""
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
            self._on_data(bytes(data))
            return
        self._websocket.receive_data(data)
        for event in self._websocket.events_received():
            if not isinstance(event, Frame):
                self._ready.set()  # This is the response to the handshake.
            elif event.opcode is Opcode.PONG:
                self._on_pong()
            elif event.opcode in (Opcode.TEXT, Opcode.BINARY, Opcode.CONT):
                self._assemble(event)
        self._flush()
        if self._websocket.close_expected() or self._websocket.handshake_exc:
            self._transport.close()

    def _assemble(self, frame: Frame) -> None:
        """Gather a message's fragments, and hand it on once it is whole."""
        self._fragments.append(frame)
        if not frame.fin:
            return
        fragments = self._fragments
        self._fragments = []
        data = b"".join([fragment.data for fragment in fragments])
        if fragments[0].opcode is Opcode.TEXT:
            self._on_data(data.decode(errors="replace"))
        else:
            self._on_data(data)

    def _flush(self) -> None:
        assert self._websocket
        pieces = self._websocket.data_to_send()
        if pieces and not self._transport.is_closing():
            self._transport.write(b"".join(pieces))


async def check_prefix(address: Address) -> None:
    """Raise WrongPrefixError if the server has no hall under the address's path.

    Any other failure is left for whoever connects next to report.
    """
    link = Link(address, on_data=lambda data: None, on_pong=lambda: None)
    try:
        await link.open()
    except WrongPrefixError:
        raise
    except ConnectError:
        pass
    finally:
        link.close()


def _explain_handshake(error: Exception, address: Address) -> ConnectError:
    status = error.response.status_code if isinstance(error, InvalidStatus) else None
    if status == HTTPStatus.NOT_FOUND and address.prefix:
        return WrongPrefixError(address)
    return ConnectError(f"The server at {address} does not speak {address.wire.name}: {error}.")


def _explain(error: Exception) -> str:
    """Say in a few words why connecting failed."""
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
