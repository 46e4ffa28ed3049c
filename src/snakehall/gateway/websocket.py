"""A WebSocket connection. uvicorn hands it every upgrade, bypassing the web app.

It is built on the sans-I/O `ServerProtocol` of the websockets library, which does the handshake and
reads frames. Our own messages are framed here instead, with no state, so that one broadcast's bytes
suit every client. Routing, fragments, UTF-8 and keep-alive are done here too.
"""

import asyncio
import struct
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from urllib.parse import parse_qsl, unquote

from uvicorn.server import ServerState
from websockets.exceptions import PayloadTooBig
from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request, Response
from websockets.protocol import State
from websockets.server import ServerProtocol

from ..protocols.wire import Wire, read_text_frame
from ..rooms.notices import RefusedError, refusal
from ..wording.quoting import quote
from .addresses import client_address
from .connection import Connection
from .feed import Wrapper
from .gateway import Gateway

# A router is given a local port and a path. It returns the protocol and the room that are there,
# or else advice on what to try instead.
Router = Callable[[int, str], tuple[Wire, str] | str]

_LONGEST_HINT = 300
_FREQUENT_PING_S = 2

# The close code for each refusal's code. Any other refusal is a policy violation.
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
    """Return a whole frame from the server, or no bytes if there is no payload."""
    return Frame(opcode, payload).serialize(mask=False) if payload else b""


_TIME = struct.Struct("d")  # the payload of our pings
_wrap_text = partial(_frame, Opcode.TEXT)
_wrap_binary = partial(_frame, Opcode.BINARY)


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
        super().__init__(gateway)
        self._route = route
        self._usual_wire = usual_wire  # A failed handshake is listed under this protocol.
        self._uvicorn_connections: set[object] = server_state.connections  # type: ignore[assignment]
        self._socket = ServerProtocol(max_size=gateway.limits.max_message_bytes)
        self._fragments = b""
        self._is_text = False  # whether the message that is arriving is text

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._uvicorn_connections.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._uvicorn_connections.discard(self)

    def shutdown(self) -> None:
        """Close the connection. uvicorn calls this, and then waits until it is lost."""
        if self.subscription:
            self.gateway.dismiss(self)
        else:
            self.close("shutting down")

    def retire(self, within: float) -> None:
        """Do nothing. uvicorn calls this, but a WebSocket cannot ask its client to reconnect."""

    def wrapper(self) -> Wrapper:
        return _wrap_text if self.side.encoder.text else _wrap_binary

    def keep_alive(self, now: float, every_s: float) -> None:
        # After two intervals of silence, a ping has had a whole interval to be answered.
        if now - self.heard_at >= 2 * every_s:
            self._time_out("an answer to our WebSocket ping (keep reading from the socket)")
            return
        # The ping may wait for a frame, if that leaves most of the interval for its answer.
        if self.subscription and self.subscription.carry(self._make_ping, within_s=every_s / 4):
            return
        self.writer.write(self._make_ping())

    def _ping_frequently(self) -> None:
        if self._closing:
            return
        self.gateway.clock.call_later(_FREQUENT_PING_S, self._ping_frequently)
        self.keep_alive(self.gateway.clock.now(), _FREQUENT_PING_S)

    def _make_ping(self) -> bytes:
        """Return a ping that holds the time, which its pong will bring back."""
        return _frame(Opcode.PING, _TIME.pack(self.gateway.clock.now()))

    def _parse(self, data: bytes) -> None:
        self.heard_at = self.gateway.clock.now()
        self._socket.receive_data(data)
        for event in self._socket.events_received():
            if isinstance(event, Request):
                self._handshake(event)
            elif isinstance(event, Frame) and not self._closing:
                self._on_frame(event)
        # The refusal goes out before the close frame that the library has queued.
        error = self._socket.parser_exc
        if error and self.subscription:
            self._refuse_framing(error)
        if self._socket.close_expected():
            self.close("disconnected")
        elif not self._closing:
            self._flush()

    def _refuse_framing(self, error: Exception) -> None:
        if isinstance(error, PayloadTooBig):
            limit = self.gateway.limits.max_message_bytes
            hint = f"A message of over {limit} bytes came (max_message_bytes)."
            self.tell(refusal("too_big", hint))
        else:
            hint = f"The WebSocket framing is wrong: {error}. Use a WebSocket library."
            self.tell(refusal("broken_stream", hint))

    def _handshake(self, request: Request) -> None:
        """Answer the upgrade request, and enter the room at its path."""
        peer = self.transport.get_extra_info("peername")
        if not peer:
            self.drop("gone before its handshake")
            return
        forwarded_for = request.headers.get_all("X-Forwarded-For")
        address = client_address(peer[0], forwarded_for, self.gateway.trusted_proxies)
        local_port = self.transport.get_extra_info("sockname")[1]
        path, _, query = request.path.partition("?")

        target = self._route(local_port, unquote(path))
        if isinstance(target, str):
            advice = f"No game is at {quote(path)}. {target}\n"
            self._reject(self._socket.reject(HTTPStatus.NOT_FOUND, advice), path, address)
            return
        response = self._socket.accept(request)
        if response.status_code != HTTPStatus.SWITCHING_PROTOCOLS:
            self._reject(response, path, address)
            return

        self._socket.send_response(response)
        self._flush()
        wire, room = target
        self._enter(wire, room, address, options=dict(parse_qsl(query)))
        if self.side.wants_frequent_pings and self.gateway.limits.keepalive_s > _FREQUENT_PING_S:
            self.gateway.clock.call_later(_FREQUENT_PING_S, self._ping_frequently)

    def _reject(self, response: Response, path: str, address: str) -> None:
        """Send the response to a failed handshake, and note the failure for the host."""
        if response.status_code in (HTTPStatus.BAD_REQUEST, HTTPStatus.UPGRADE_REQUIRED):
            response.headers["Sec-WebSocket-Version"] = "13"  # RFC 6455, 4.2.2
        self._socket.send_response(response)
        self._flush()

        self.wire = self._usual_wire
        self.room = path
        self.address = address
        hint = response.body.decode().strip()
        self._note(refusal("bad_address", hint[:_LONGEST_HINT]))

    def _on_frame(self, frame: Frame) -> None:
        """Gather a message's fragments, and receive it once it is whole."""
        if frame.opcode in (Opcode.TEXT, Opcode.BINARY):
            self._is_text = frame.opcode is Opcode.TEXT
        elif frame.opcode is not Opcode.CONT:
            self._on_control_frame(frame)
            return
        self._fragments += frame.data
        if not frame.fin:
            self._count(message=False)
            return

        message = self._fragments
        self._fragments = b""
        try:
            data = read_text_frame(message) if self._is_text else message
        except RefusedError as error:
            self.tell(error.refusal)
            return
        self._receive(data)

    def _on_control_frame(self, frame: Frame) -> None:
        """Count a control frame, and time the round trip if it answers our ping."""
        if frame.opcode is Opcode.PONG and len(frame.data) == _TIME.size:
            (pinged_at,) = _TIME.unpack(frame.data)
            # A client can put anything in a pong, so only a possible time is believed.
            if self.began_at <= pinged_at <= self.heard_at:
                self.round_trip_s = self.heard_at - pinged_at
            else:
                self.round_trip_s = 0
        self._count(message=False)

    def _say_goodbye(self, code: str) -> None:
        if self._socket.state is State.OPEN:
            self._socket.send_close(_CLOSE_CODES.get(code, CloseCode.POLICY_VIOLATION), code)
        self._flush()

    def _flush(self) -> None:
        self.writer.write(b"".join(self._socket.data_to_send()))
