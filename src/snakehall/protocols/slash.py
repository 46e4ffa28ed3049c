"""Two-byte tags and big-endian integers over TCP. See docs/protocols/slash.md."""

import re
import struct
from collections.abc import Iterable, Iterator
from itertools import chain

from ..games.snake.board import Cell, Heading
from ..games.snake.rules import PALETTE, SnakeRules
from ..quoting import quote
from ..replays.state import SnakeState, State, Status
from ..rooms.commands import Action, Join
from ..rooms.config import Rules
from ..rooms.notices import Joined, refusal
from ..rooms.outputs import Frame
from ..rooms.snake.frames import snake_frame
from ..rooms.snake.messages import Died, Finished, SnakeOptions, Turn
from .wire import ClientSide, Data, Encoder, Inbound, Outbound, Private, Said, ServerSide, Wire

WIDTH, HEIGHT = 99, 79
# Left and right are the other way round from Heading's numbers.
_DIRECTIONS = (Heading.UP, Heading.LEFT, Heading.DOWN, Heading.RIGHT)
_TURN = struct.Struct(">2si")
_EXAMPLE = "Send /A and a big-endian int32: 2f 41 00 00 00 01 turns left."


def _pack(tag: bytes, numbers: list[int]) -> bytes:
    return tag + struct.pack(f">{len(numbers)}i", *numbers)


class SlashEncoder(Encoder):
    def state(self, frame: Frame, previous: Frame | None) -> bytes | None:
        state = snake_frame(frame).state
        if previous is None:
            return self._snakes(state) + self._foods(state)
        before = snake_frame(previous).state
        if before.status.restarting and state.status.restarting:
            return None  # the client is showing who won, and has forgotten its food
        if before.status.restarting or before.foods != state.foods:
            return self._foods(state) + self._snakes(state)
        return self._snakes(state)

    def _snakes(self, state: State) -> bytes:
        living = [snake for snake in state.snakes if snake.alive]
        numbers = [len(living)]
        for snake in living:
            numbers += snake.id, len(snake.body), _DIRECTIONS.index(snake.dir)
            numbers += chain.from_iterable(snake.body)
        return _pack(b"/S", numbers)

    def _foods(self, state: State) -> bytes:
        return _pack(b"/F", [len(state.foods), *(n for x, y in state.foods for n in (x, y, 0))])


class SlashServer(ServerSide):
    encoder = SlashEncoder()
    _unread = b""

    @staticmethod
    def unfit(rules: Rules) -> str | None:
        if isinstance(rules, SnakeRules) and rules.board_height < rules.snake_start_length:
            return "its snakes start heading up, and the board is lower than snake_start_length"
        return None

    @staticmethod
    def caveat(rules: Rules) -> str | None:
        assert isinstance(rules, SnakeRules)
        size, drawn = f"{rules.board_width}x{rules.board_height}", f"{WIDTH}x{HEIGHT}"
        if size != drawn:
            return f"its original client draws a {drawn} border, but this board is {size}"
        return None

    def on_connect(self) -> Iterable[Action]:
        return [Join(anonymous=True, options=SnakeOptions(Heading.UP))]

    def receive(self, data: Data) -> Iterator[Inbound]:
        assert isinstance(data, bytes)
        self._unread += data
        while len(self._unread) >= 2:
            if (tag := self._unread[:2]) != b"/A":
                yield refusal("broken_stream", f"The tag is {quote(tag)}, not /A. {_EXAMPLE}")
                return
            if len(self._unread) < _TURN.size:
                return
            _, number = _TURN.unpack_from(self._unread)
            self._unread = self._unread[_TURN.size :]
            if 0 <= number <= 3:
                yield Turn(_DIRECTIONS[number], queued=True)
            else:
                hint = f"The direction is {number}, not 0 (up), 1 (left), 2 (down) or 3 (right)."
                yield refusal("malformed", f"{hint} {_EXAMPLE}")

    def send(self, message: Private) -> bytes | None:
        match message:
            case Joined(id):
                self.watching = True
                return _pack(b"/U", [id])
            case Finished(won):
                return b"/W" if won else b"/R"
            case Died():
                return b"/L"
        return None  # there is no message for a refusal: the host's log has it

    def closes_after(self, message: Private) -> bool:
        return isinstance(message, Died) or super().closes_after(message)


class SlashClient(ClientSide):
    def __init__(self) -> None:
        self._unread = b""
        self._read = 0  # how far into `_unread` the message being read has come
        self._foods: tuple[Cell, ...] = ()
        self._tick = 0

    @property
    def mid_message(self) -> bool:
        return bool(self._unread)

    def send(self, message: Said) -> bytes | None:
        if isinstance(message, Turn):
            return _TURN.pack(b"/A", _DIRECTIONS.index(message.direction))
        return None

    def receive(self, data: Data) -> Iterator[Outbound]:
        assert isinstance(data, bytes)
        self._unread += data
        while len(self._unread) >= 2:
            self._read = 2
            try:
                message = self._message(self._unread[:2])
            except EOFError:
                return
            self._unread = self._unread[self._read :]
            if message:
                yield message

    def _message(self, tag: bytes) -> Outbound | None:
        match tag:
            case b"/U":
                (id,) = self._numbers(1)
                return Joined(id, f"P{id}")
            case b"/F":
                numbers = self._numbers(3 * self._numbers(1)[0])
                self._foods = tuple(zip(numbers[::3], numbers[1::3], strict=True))
                return None
            case b"/S":
                snakes = tuple(self._snake() for _ in range(self._numbers(1)[0]))
                self._tick += 1
                return State(self._tick, WIDTH, HEIGHT, self._foods, snakes, Status(160))
            case b"/W" | b"/R":
                return Finished(won=tag == b"/W")
            case b"/L":
                return Died(None)
        raise ValueError(f"unknown tag: {quote(tag)}")

    def _snake(self) -> SnakeState:
        id, length, direction = self._numbers(3)
        numbers = self._numbers(2 * length)
        body = tuple(zip(numbers[::2], numbers[1::2], strict=True))
        color = PALETTE[id % len(PALETTE)]
        return SnakeState(id, f"P{id}", body, _DIRECTIONS[direction % 4], color=color)

    def _numbers(self, count: int) -> tuple[int, ...]:
        if not 0 <= count <= 1 << 22:
            raise ValueError(f"impossible count: {count}")
        start, self._read = self._read, self._read + 4 * count
        if self._read > len(self._unread):
            raise EOFError
        return struct.unpack_from(f">{count}i", self._unread, start)


def dissect(data: bytes) -> Iterator[tuple[bytes, str]]:
    # No legal integer is large enough to begin with a slash.
    for piece in re.findall(rb"(?s)/.|....", data):
        yield (
            piece,
            f"tag {piece.decode('latin-1')}" if len(piece) == 2 else str(int.from_bytes(piece)),
        )


WIRE = Wire(
    "slash",
    games=("snake",),
    websocket=False,
    port=7070,
    room="race",
    has_spectators=False,
    server=SlashServer,
    client=SlashClient,
    dissect=dissect,
)
