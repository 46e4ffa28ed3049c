"""Plain values between us and a brain's process. It imports little, so that a brain starts fast."""

import marshal
import socket
from typing import Any, NamedTuple

from ..brains.position import EngineSnake, Position
from ..games.snake.rules import SnakeRules

MEMORY_BYTES = 512 << 20  # the most that a brain may have in a tournament


class Channel:
    def __init__(self, connection: socket.socket) -> None:
        self.socket = connection
        self._unread = b""

    def send(self, *message: object) -> None:
        data = marshal.dumps(message)  # type: ignore[arg-type]
        self.socket.sendall(len(data).to_bytes(4) + data)

    def receive(self) -> tuple[Any, ...]:
        """Raises EOFError, or TimeoutError if the socket has a timeout."""
        while len(self._unread) < (end := 4 + int.from_bytes(self._unread[:4])):
            if not (data := self.socket.recv(1 << 16)):
                raise EOFError
            self._unread += data
        data, self._unread = self._unread[4:end], self._unread[end:]
        message: tuple[Any, ...] = marshal.loads(data)
        return message


class Setup(NamedTuple):
    """What a brain's process is told first."""

    path: str
    seed: int | None = None
    captured: bool = False  # what it prints comes with each reply
    attended: bool = True  # someone is there to debug it


class Reply(NamedTuple):
    """To a setup or a position."""

    heading: int | None
    problem: str | None
    output: str
    cpu_s: float  # of this call
    total_cpu_s: float
    files: list[str]  # its own modules that are new since the last reply


def pack_position(position: Position) -> tuple[Any, ...]:
    """All but the rules, which are sent only when they change."""
    living = {name: tuple(snake) for name, snake in position.living.items()}
    return (
        living,
        position.foods,
        position.tick,
        position.tick_ms,
        position.seconds_left,
        position.deaths,
    )


def unpack_position(rules: SnakeRules, living: dict[str, Any], *rest: Any) -> Position:
    return Position(rules, {name: EngineSnake(*snake) for name, snake in living.items()}, *rest)
