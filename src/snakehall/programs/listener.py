"""A listener on loopback for one program. It speaks `native`, and takes any room and name."""

import logging
import time
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from websockets import ConnectionClosed
from websockets.sync.server import ServerConnection, serve

from ..games.snake.rules import SnakeRules
from ..protocols.native import NativeServer
from ..protocols.wire import Inbound, Ping, Pong, Private
from ..rooms.commands import Join
from ..rooms.config import RoomConfig
from ..rooms.contest.rules import as_contest
from ..rooms.notices import Joined, Refusal, RefusedError, refusal

OWN_ID = 0
_MAX_MESSAGE_BYTES = 64 * 1024
_PING_S = 10  # or a program would take a paused game for a dead link
_CLOSE_S = 0.5

_SILENT = logging.Logger(__name__, logging.CRITICAL)


class Heard(NamedTuple):
    at: float
    message: Inbound


class Link:
    """One connection of the program's."""

    def __init__(self, socket: ServerConnection, side: NativeServer) -> None:
        self._socket = socket
        self._side = side

    def send(self, message: Private) -> None:
        self.send_bytes(self._side.send(message))

    def send_bytes(self, data: bytes | None) -> None:
        with suppress(ConnectionClosed):
            if data:
                self._socket.send(data, text=self._side.encoder.text)


class Listener:
    """What the joined connection says is put in `inbox`, with the time at which it came."""

    def __init__(self, rules: SnakeRules, move_ms: int, inbox: SimpleQueue[Heard | None]) -> None:
        self._rules = as_contest(rules, move_ms)
        self._inbox = inbox
        self._joined: Link | None = None
        self._server = serve(
            self._converse,
            "127.0.0.1",
            0,
            compression=None,
            ping_interval=_PING_S,
            ping_timeout=None,
            close_timeout=_CLOSE_S,
            max_size=_MAX_MESSAGE_BYTES,
            logger=_SILENT,
        )
        self.url = f"ws://127.0.0.1:{self._server.socket.getsockname()[1]}/ws/contest"
        Thread(target=self._server.serve_forever, daemon=True).start()

    def send(self, message: Private) -> None:
        if link := self._joined:
            link.send(message)

    def close(self) -> None:
        self._server.shutdown()

    def _converse(self, socket: ServerConnection) -> None:
        assert socket.request
        address = urlsplit(socket.request.path)
        room = address.path.rpartition("/")[2]
        side = NativeServer(RoomConfig(room, "battle", self._rules), _MAX_MESSAGE_BYTES)
        link = Link(socket, side)
        try:
            side.choose(dict(parse_qsl(address.query)))
            link.send_bytes(side.greeting())
            for data in socket:
                for message in side.receive(data):
                    self._hear(link, message)
        except RefusedError as error:
            self._hear(link, error.refusal)
        except ConnectionClosed:
            pass
        finally:
            if self._joined is link:
                self._joined = None

    def _hear(self, link: Link, message: Inbound) -> None:
        if isinstance(message, Ping):
            link.send(Pong(message.id))
            return
        if isinstance(message, Refusal):
            link.send(message)
        elif isinstance(message, Join) and self._joined is None:
            link.send(Joined(OWN_ID, message.name or ""))
            self._joined = link
        elif link is not self._joined:
            link.send(
                refusal("not_joined", "This connection has no seat. Only the first join has.")
            )
            return
        self._inbox.put(Heard(time.monotonic(), message))
