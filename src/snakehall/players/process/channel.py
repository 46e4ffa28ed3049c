"""Plain values between us and a brain's process. It imports little, so that a brain starts fast."""

import dataclasses
import marshal
import socket
import struct
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...brains.game import Game
from ...games.snake.position import Position
from ...games.snake.rules import SnakeRules
from ...games.snake.snake import FrozenSnake

MEMORY_BYTES = 512 << 20  # the most that a brain may have in a tournament


class Channel:
    def __init__(self, connection: socket.socket) -> None:
        self.socket = connection
        self._unread = b""

    def wait_at_most(self, seconds: float) -> None:
        if sys.platform == "linux":  # here it saves a system call on every message
            limit = struct.pack("ll", *divmod(round(seconds * 1e6), 1_000_000))
            for option in socket.SO_RCVTIMEO, socket.SO_SNDTIMEO:
                self.socket.setsockopt(socket.SOL_SOCKET, option, limit)
        else:
            self.socket.settimeout(seconds)

    def send(self, *message: object) -> None:
        self.socket.sendall(frame(*message))

    def receive(self) -> tuple[Any, ...] | None:
        """None if nothing has come in time. Raises EOFError."""
        while len(self._unread) < (end := 4 + int.from_bytes(self._unread[:4])):
            try:
                if not (data := self.socket.recv(8192)):
                    raise EOFError
            except (TimeoutError, BlockingIOError):
                return None
            self._unread += data
        data, self._unread = self._unread[4:end], self._unread[end:]
        message: tuple[Any, ...] = marshal.loads(data)
        return message


def frame(*message: object) -> bytes:
    data = marshal.dumps(message, 2)  # type: ignore[arg-type]
    return len(data).to_bytes(4) + data


def way_back(argument: str) -> socket.socket:
    """To the process that has started this one: an inherited socket, or PORT:TOKEN."""
    number, _, token = argument.partition(":")
    if not token:
        return socket.socket(fileno=int(number))
    connection = socket.create_connection(("127.0.0.1", int(number)))
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.sendall(token.encode())
    return connection


class Setup(NamedTuple):
    """What a brain's process is told first."""

    path: str
    own_modules: tuple[str, ...]  # those in its folder that have the name of a standard one
    seed: int | None = None
    captured: bool = False  # what it prints comes with each reply
    attended: bool = True  # someone is there to debug it
    code: bytes | None = None  # compiled already


class Reply(NamedTuple):
    """To a setup or a position."""

    heading: int | None
    problem: str | None
    output: str
    cpu_s: float  # of this call
    total_cpu_s: float
    files: list[str]  # its own modules that are new since the last reply


def frame_view(rules: SnakeRules, name: str | None) -> bytes:
    """It holds for the positions that follow."""
    return frame(
        name, {field.name: getattr(rules, field.name) for field in dataclasses.fields(SnakeRules)}
    )


def frame_position(position: Position) -> bytes:
    living, p = (
        {
            name: (snake.body, snake.heading, snake.score, snake.health)
            for name, snake in position.living.items()
        },
        position,
    )
    return frame(living, p.foods, p.tick, p.tick_ms, p.seconds_left, p.deaths, p.crowns)


def games_from(channel: Channel) -> Iterator[Game]:
    while message := channel.receive():
        if len(message) == 2:
            name, rules = message[0], SnakeRules(**message[1])
        else:
            living = {each: FrozenSnake(*snake) for each, snake in message[0].items()}
            yield Game(Position(rules, living, *message[1:]), name)
