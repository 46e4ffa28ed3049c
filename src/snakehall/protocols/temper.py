"""Temper Snake's protocol: finished text pictures over WebSocket. See docs/protocols/temper.md."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import UNSET

from ..games.snake.board import Cell, Heading
from ..games.snake.rules import PALETTE
from ..replays.state import SnakeState, State, Status
from ..rooms.commands import Join
from ..rooms.notices import Joined, Refusal
from ..rooms.outputs import Frame
from ..rooms.snake.frames import snake_frame
from ..rooms.snake.messages import Respawn, SnakeOptions, Turn
from ..wording.quoting import quote
from .unseen import warn_of_hunger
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

_CLEAR = b"\x1b[2J\x1b[H"  # This clears a terminal, and begins every picture.

# A snake's id chooses its glyphs. Every id from _LAST_LOOK on gets the last of them.
_HEADS = b"@#$%&"
_BODIES = b"o+~=."
_LAST_LOOK = len(_HEADS) - 1
_FOOD = ord("*")
_HAZARD = ord(":")

_LETTERS = "urdl"  # in Heading's order
_TURNS = {_LETTERS[heading]: Turn(heading, queued=True) for heading in Heading}
_PLAYER_LINE = re.compile(r"P(?P<id>\d{1,9}) .: (?P<score>\d{1,9})  (?P<life>Playing|DEAD)")
# The protocol never gives the speed of the game, so the client assumes this one.
_USUAL_TICK_MS = 200


def picture(state: State) -> bytes:
    """Draw the board, with a line for each snake under it."""
    lines = []
    for snake in state.snakes:
        head = _HEADS[min(snake.id, _LAST_LOOK)]
        life = b"Playing" if snake.alive else b"DEAD"
        lines.append(b"P%d %c: %d  %s\r\n" % (snake.id, head, snake.score, life))
    if state.status.round:
        lines.append(f"{state.status.round}\r\n".encode())
    return b"".join((_CLEAR, _draw(state), *lines))


def solo_picture(state: State, points: int, over: bool) -> bytes:
    """Draw the board of a game for one, with its score under it."""
    score = b"Score: %d  %s\r\n" % (points, b"GAME OVER" if over else b"Playing")
    return b"".join((_CLEAR, _draw(state), score))


def _draw(state: State) -> bytearray:
    wall = b"#" * (state.width + 2) + b"\r\n"
    empty_row = b"#" + b" " * state.width + b"#\r\n"
    canvas = bytearray(wall + empty_row * state.height + wall)
    stride = len(wall)
    origin = stride + 1  # the index of the board's cell (0, 0)
    # Later paint covers earlier: hazards, food, bodies and then heads, with the lowest id last.
    for x, y in state.hazards or ():
        canvas[origin + y * stride + x] = _HAZARD
    for x, y in state.foods:
        canvas[origin + y * stride + x] = _FOOD
    for snake in reversed(state.snakes):
        glyph = _BODIES[min(snake.id, _LAST_LOOK)]
        for x, y in snake.body:
            canvas[origin + y * stride + x] = glyph
    for snake in reversed(state.snakes):
        x, y = snake.body[0]
        canvas[origin + y * stride + x] = _HEADS[min(snake.id, _LAST_LOOK)]
    return canvas


class TemperEncoder(Encoder):
    text = True

    def state(self, frame: Frame, previous: Frame | None) -> bytes:
        return picture(snake_frame(frame).state)


class TemperServer(ServerSide):
    encoder = TemperEncoder()
    caveats = staticmethod(warn_of_hunger)
    _role: Literal["player", "spectator"] | None = None  # The first message decides it.

    def receive(self, data: Data) -> Iterator[Inbound]:
        text = data if isinstance(data, str) else data.decode(errors="replace")
        if self._role is None:
            if text == "spectate":
                self._role = "spectator"
                self.watching = True
            else:
                self._role = "player"
                yield Join(anonymous=True, options=SnakeOptions(respawn="on-turn"))
        if self._role == "player":
            yield _TURNS.get(text)
        else:
            yield None

    def send(self, message: Private) -> bytes | None:
        if isinstance(message, Joined):
            self.watching = True
        if isinstance(message, Refusal) and self.closes_after(message):
            return f"{message.msg}: {message.hint}\r\n".encode()  # its client prints what it gets
        return None


class TemperClient(ClientSide):
    """This client reads the snakes back out of the picture.

    From id 4 on they look alike, so the first of those gets all of their cells.
    """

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
        if isinstance(message, Turn):
            return _LETTERS[message.direction]
        return None

    def receive(self, data: Data) -> Iterator[Outbound]:
        if not isinstance(data, str):
            raise ValueError("a binary frame came, but this protocol is text")
        if not data.startswith(_CLEAR.decode()):
            yield read_refusal(data)
            return
        self._tick += 1
        lines = data[len(_CLEAR) :].split("\r\n")
        state = self._read_picture(lines)
        if self._joining and state.snakes:
            # The server never says who we are. The newest player is usually the last.
            self._joining = False
            newest = state.snakes[-1]
            yield Joined(newest.id, newest.name)
        yield state

    def _read_picture(self, lines: list[str]) -> State:
        walled_rows = [line for line in lines if line.startswith("#")]
        rows = [row[1:-1] for row in walled_rows[1:-1]]
        if not rows:
            raise ValueError("the picture has no board")
        cells_by_glyph = _find_glyphs(rows)
        snakes = []
        for line in lines:
            if player := _PLAYER_LINE.fullmatch(line):
                snakes.append(_take_snake(player, cells_by_glyph))
        return State(
            tick=self._tick,
            width=len(rows[0]),
            height=len(rows),
            foods=tuple(cells_by_glyph.get(_FOOD, ())),
            snakes=tuple(snakes),
            status=Status(_USUAL_TICK_MS),
            hazards=tuple(cells_by_glyph.get(_HAZARD, ())) or UNSET,
        )


def _find_glyphs(rows: list[str]) -> dict[int, list[Cell]]:
    """Return the cells in which each character other than a space is drawn."""
    cells_by_glyph: dict[int, list[Cell]] = {}
    for y, row in enumerate(rows):
        for found in re.finditer(r"[^ ]", row):
            cells = cells_by_glyph.setdefault(ord(found[0]), [])
            cells.append((found.start(), y))
    return cells_by_glyph


def _take_snake(player: re.Match[str], cells_by_glyph: dict[int, list[Cell]]) -> SnakeState:
    """Build the snake of a player's line, and remove its cells so that no other gets them."""
    id = int(player["id"])
    look = min(id, _LAST_LOOK)
    head = cells_by_glyph.pop(_HEADS[look], ())
    rest = cells_by_glyph.pop(_BODIES[look], ())
    return SnakeState(
        id=id,
        name=f"P{id}",
        body=(*head, *rest),
        dir=Heading.RIGHT,
        alive=player["life"] == "Playing",
        score=int(player["score"]),
        color=PALETTE[look],
    )


def _explain_ignored(data: Data) -> Iterator[str]:
    text = data if isinstance(data, str) else data.decode(errors="replace")
    if text not in (*_TURNS, "join", "spectate"):
        yield (
            f"{quote(text)} is not a turn. As a first message it joins, and after that the server "
            "ignores it. A turn is one small letter, u, d, l or r, with no newline."
        )


WIRE = Wire(
    "temper",
    games=("snake",),
    websocket=True,
    port=8080,
    room="arena",
    has_spectators=True,
    server=TemperServer,
    client=TemperClient,
    ignored=_explain_ignored,
)
