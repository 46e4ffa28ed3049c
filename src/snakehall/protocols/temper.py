"""Temper Snake's protocol: finished text pictures over WebSocket. See docs/protocols/temper.md."""

import re
from collections.abc import Iterator

from ..games.snake.board import Cell, Heading
from ..games.snake.rules import PALETTE
from ..replays.state import SnakeState, State, Status
from ..rooms.commands import Join
from ..rooms.notices import Joined, Refusal
from ..rooms.outputs import Frame
from ..rooms.snake.frames import snake_frame
from ..rooms.snake.messages import Respawn, SnakeOptions, Turn
from .wire import (
    ClientSide,
    Data,
    Encoder,
    Inbound,
    Outbound,
    Private,
    Said,
    ServerSide,
    Wire,
    read_refusal,
)

_CLEAR = b"\x1b[2J\x1b[H"
_HEADS, _BODIES = b"@#$%&", b"o+~=."
_LETTERS = "urdl"
_TURNS = {letter: Turn(Heading(n), queued=True) for n, letter in enumerate(_LETTERS)}
_PLAYER_LINE = re.compile(r"P(\d{1,9}) .: (\d{1,9})  (Playing|DEAD)")


def picture(state: State) -> bytes:
    lines = [
        b"P%d %c: %d  %s\r\n"
        % (s.id, _HEADS[min(s.id, 4)], s.score, b"Playing" if s.alive else b"DEAD")
        for s in state.snakes
    ]
    if state.status.round:
        lines.append(f"{state.status.round}\r\n".encode())
    return b"".join((_CLEAR, _draw(state), *lines))


def solo_picture(state: State, points: int, over: bool) -> bytes:
    score = b"Score: %d  %s\r\n" % (points, b"GAME OVER" if over else b"Playing")
    return b"".join((_CLEAR, _draw(state), score))


def _draw(state: State) -> bytearray:
    wall = b"#" * (state.width + 2) + b"\r\n"
    canvas = bytearray(wall + (b"#" + b" " * state.width + b"#\r\n") * state.height + wall)
    stride = len(wall)
    origin = stride + 1
    # Later paint covers earlier: food, then bodies, then heads, each with the lowest id last.
    for x, y in state.foods:
        canvas[origin + y * stride + x] = ord("*")
    for snake in reversed(state.snakes):
        glyph = _BODIES[min(snake.id, 4)]
        for x, y in snake.body:
            canvas[origin + y * stride + x] = glyph
    for snake in reversed(state.snakes):
        x, y = snake.body[0]
        canvas[origin + y * stride + x] = _HEADS[min(snake.id, 4)]
    return canvas


class TemperEncoder(Encoder):
    text = True

    def state(self, frame: Frame, previous: Frame | None) -> bytes:
        return picture(snake_frame(frame).state)


class TemperServer(ServerSide):
    encoder = TemperEncoder()
    _role: str | None = None

    def receive(self, data: Data) -> Iterator[Inbound]:
        text = data if isinstance(data, str) else data.decode(errors="replace")
        if self._role is None:
            self.watching = text == "spectate"
            self._role = "spectator" if self.watching else "player"
            if not self.watching:
                yield Join(anonymous=True, options=SnakeOptions(respawn="on-turn"))
        yield _TURNS.get(text) if self._role == "player" else None

    def send(self, message: Private) -> bytes | None:
        if isinstance(message, Joined):
            self.watching = True
        if isinstance(message, Refusal) and self.closes_after(message):
            return f"{message.msg}: {message.hint}\r\n".encode()  # its client prints what it gets
        return None


class TemperClient(ClientSide):
    """Reads snakes back out of the picture. From id 4 on they look alike, so they count as one."""

    def __init__(self) -> None:
        self._tick = 0
        self._joining = False

    def watch(self) -> str:
        return "spectate"

    def send(self, message: Said) -> str | None:
        if isinstance(message, Join):
            self._joining = True
            return "join"
        if isinstance(message, Respawn):
            return "r"
        return _LETTERS[message.direction] if isinstance(message, Turn) else None

    def receive(self, data: Data) -> Iterator[Outbound]:
        if not isinstance(data, str):
            raise ValueError("a binary frame came, but this protocol is text")
        if not data.startswith(_CLEAR.decode()):
            yield read_refusal(data)
            return
        self._tick += 1
        state = self._read_picture(data[len(_CLEAR) :].split("\r\n"))
        if self._joining and state.snakes:
            # The server never says who we are. The newest player is usually the last.
            self._joining = False
            yield Joined(state.snakes[-1].id, state.snakes[-1].name)
        yield state

    def _read_picture(self, lines: list[str]) -> State:
        rows = [line[1:-1] for line in lines if line.startswith("#")][1:-1]
        if not rows:
            raise ValueError("the picture has no board")
        cells: dict[int, list[Cell]] = {glyph: [] for glyph in _HEADS + _BODIES + b"*"}
        for y, row in enumerate(rows):
            for found in re.finditer(r"[^ ]", row):
                cells.get(ord(found[0]), []).append((found.start(), y))
        snakes = []
        for player in filter(None, map(_PLAYER_LINE.fullmatch, lines)):
            id, look = int(player[1]), min(int(player[1]), 4)
            body = (*cells.pop(_HEADS[look], ()), *cells.pop(_BODIES[look], ()))
            alive, score, color = player[3] == "Playing", int(player[2]), PALETTE[look]
            snakes.append(SnakeState(id, f"P{id}", body, Heading.RIGHT, alive, score, 0, color))
        foods = tuple(cells[ord("*")])
        return State(self._tick, len(rows[0]), len(rows), foods, tuple(snakes), Status(200))


WIRE = Wire(
    "temper",
    games=("snake",),
    websocket=True,
    port=8080,
    room="arena",
    has_spectators=True,
    server=TemperServer,
    client=TemperClient,
)
