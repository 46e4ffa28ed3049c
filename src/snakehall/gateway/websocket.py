"""A WebSocket connection. uvicorn hands it every upgrade, bypassing the web app."""

import asyncio
import struct
from collections.abc import Callable
from functools import partial
from urllib.parse import parse_qsl, unquote

from uvicorn.server import ServerState
from websockets.exceptions import PayloadTooBig
from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import State
from websockets.server import ServerProtocol

from ..protocols.wire import Wire
from ..quoting import quote
from ..rooms.notices import refusal
from .addresses import client_address
from .connection import Connection
from .feed import Wrapper
from .gateway import Gateway

# Given a local port and a path: the protocol and the room there, or what to try instead.
Router = Callable[[int, str], tuple[Wire, str] | str]

_CLOSE_CODES = {
    "": CloseCode.NORMAL_CLOSURE,
    "shutting_down": CloseCode.GOING_AWAY,
    "timed_out": CloseCode.GOING_AWAY,
    "broken_stream": CloseCode.INVALID_DATA,
    "too_big": CloseCode.MESSAGE_TOO_BIG,
    "at_capacity": CloseCode.TRY_AGAIN_LATER,
    "too_many_connections": CloseCode.TRY_AGAIN_LATER,
}


def _frame(opcode: Opcode, payload: bytes | None) -> bytes:
    return Frame(opcode, payload).serialize(mask=False) if payload else b""


_TIME = struct.Struct("d")
_WRAPPERS = {True: partial(_frame, Opcode.TEXT), False: partial(_frame, Opcode.BINARY)}


class WebSocketConnection(Connection):
    def __init__(
        self,
        gateway: Gateway,
        route: Router,
        usual_wire: Wire,
        *,
        server_state: ServerState,
        **_: object,
    ) -> None:
        """A failed handshake is listed under `usual_wire`."""
        super().__init__(gateway)
        self._route = route
        self._usual_wire = usual_wire
        self._uvicorn_connections: set[object] = server_state.connections  # type: ignore[assignment]
        self._socket = ServerProtocol(max_size=gateway.limits.max_message_bytes)
        self._fragments = b""
        self._is_text = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._uvicorn_connections.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._uvicorn_connections.discard(self)

    def shutdown(self) -> None:
        """Called by uvicorn, which then waits until the connection is lost."""
        if self.subscription:
            self.gateway.dismiss(self)
        else:
            self.close("shutting down")

    def retire(self, within: float) -> None:
        """Called by uvicorn. A WebSocket has no way to ask its client to reconnect."""

    def wrapper(self) -> Wrapper:
        return _WRAPPERS[self.side.encoder.text]

    def keep_alive(self, now: float, every_s: float) -> None:
        if now - self.heard_at >= 2 * every_s:
            return self._time_out("an answer to our WebSocket ping (keep reading from the socket)")
        if not (self.subscription and self.subscription.carry(self._ping, every_s / 4)):
            self.writer.write(self._ping())
        return None

    def _ping(self) -> bytes:
        """It holds the time, which the pong brings back."""
        return _frame(Opcode.PING, _TIME.pack(self.gateway.clock.now()))

    def _parse(self, data: bytes) -> None:
        self.heard_at = self.gateway.clock.now()
        self._socket.receive_data(data)
        for event in self._socket.events_received():
            if isinstance(event, Request):
                self._handshake(event)
            elif isinstance(event, Frame) and not self._closing:
                self._on_frame(event)
        # Each of these goes out before the close frame that the library has queued.
        error = self._socket.parser_exc
        if self.subscription and isinstance(error, PayloadTooBig):
            limit = self.gateway.limits.max_message_bytes
            hint = f"A message of over {limit} bytes came (max_message_bytes)."
            self.tell(refusal("too_big", hint))
        elif self.subscription and error:
            hint = f"The WebSocket framing is wrong: {error}. Use a WebSocket library."
            self.tell(refusal("broken_stream", hint))
        if self._socket.close_expected():
            self.close("disconnected")
        elif not self._closing:
            self._flush()

    def _handshake(self, request: Request) -> None:
        peer, local = map(self.transport.get_extra_info, ("peername", "sockname"))
        if not peer:
            return self.drop("gone before its handshake")
        forwarded_for = request.headers.get_all("X-Forwarded-For")
        address = client_address(peer[0], forwarded_for, self.gateway.trusted_proxies)
        path, _, query = request.path.partition("?")
        target = self._route(local[1], unquote(path))
        if isinstance(target, str):
            response = self._socket.reject(404, f"No game is at {quote(path)}. {target}\n")
        else:
            response = self._socket.accept(request)
        if response.status_code in (400, 426):
            response.headers["Sec-WebSocket-Version"] = "13"  # RFC 6455, 4.2.2
        self._socket.send_response(response)
        self._flush()
        if isinstance(target, str) or response.status_code != 101:
            self.wire, self.room, self.address = self._usual_wire, path, address
            return self._note(refusal("bad_address", response.body.decode().strip()[:300]))
        return self._enter(*target, address, dict(parse_qsl(query)))

    def _on_frame(self, frame: Frame) -> None:
        if frame.opcode in (Opcode.TEXT, Opcode.BINARY):
            self._is_text = frame.opcode is Opcode.TEXT
        elif frame.opcode is not Opcode.CONT:
            if frame.opcode is Opcode.PONG and len(frame.data) == _TIME.size:
                lag_s = self.heard_at - _TIME.unpack(frame.data)[0]
                self.round_trip_s = lag_s if 0 <= lag_s <= self.heard_at - self.began_at else 0
            return self._count(message=False)
        self._fragments += frame.data
        if not frame.fin:
            return self._count(message=False)
        message, self._fragments = self._fragments, b""
        try:
            data = message.decode() if self._is_text else message
        except UnicodeDecodeError:
            hint = (
                f"A text frame must be UTF-8, but this one is {quote(message)}. Send MessagePack "
                "in a binary frame."
            )
            return self.tell(refusal("broken_stream", hint))
        return self._receive(data)

    def _say_goodbye(self, code: str) -> None:
        if self._socket.state is State.OPEN:
            self._socket.send_close(_CLOSE_CODES.get(code, CloseCode.POLICY_VIOLATION), code)
        self._flush()

    def _flush(self) -> None:
        self.writer.write(b"".join(self._socket.data_to_send()))
