"""Two-byte tags and big-endian integers over TCP. See docs/protocols/slash.md.

A message is a tag, such as /S, followed by 32-bit integers. Nothing gives its length, so a reader
finds the end by following the counts inside it.
"""

import re
import struct
from collections.abc import Iterable, Iterator
from itertools import chain

from ..games.snake.board import Cell, Heading
from ..games.snake.rules import PALETTE, SnakeRules
from ..replays.state import SnakeState, State, Status
from ..rooms.commands import Action, Join
from ..rooms.config import Rules
from ..rooms.notices import Joined, refusal
from ..rooms.outputs import Frame
from ..rooms.snake.frames import snake_frame
from ..rooms.snake.messages import Died, Finished, SnakeOptions, Turn
from ..wording.quoting import quote
from .unseen import refuse_hazards, warn_of_hunger
from .wire import ClientSide, Data, Encoder, Inbound, Outbound, Private, Said, ServerSide, Wire

# The protocol never gives the board's size or the game's speed. These are the original's.
WIDTH = 99
HEIGHT = 79
_USUAL_TICK_MS = 160

_TAG_BYTES = 2
_NUMBER_BYTES = 4
_MOST_NUMBERS = 1 << 22  # A count above this comes from a broken stream.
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
        numbers = [len(state.foods)]
        for x, y in state.foods:
            numbers += x, y, 0  # A food has a third number, which we never vary.
        return _pack(b"/F", numbers)


class SlashServer(ServerSide):
    encoder = SlashEncoder()
    _unread = b""

    @staticmethod
    def unfit(rules: Rules) -> str | None:
        if isinstance(rules, SnakeRules) and rules.board_height < rules.snake_start_length:
            return "its snakes start heading up, and the board is lower than snake_start_length"
        return refuse_hazards(rules)

    @staticmethod
    def caveats(rules: Rules) -> Iterator[str]:
        assert isinstance(rules, SnakeRules)
        size = f"{rules.board_width}x{rules.board_height}"
        drawn = f"{WIDTH}x{HEIGHT}"
        if size != drawn:
            yield f"its original client draws a {drawn} border, but this board is {size}"
        yield from warn_of_hunger(rules)

    def on_connect(self) -> Iterable[Action]:
        return [Join(anonymous=True, options=SnakeOptions(heading=Heading.UP))]

    def receive(self, data: Data) -> Iterator[Inbound]:
        assert isinstance(data, bytes)
        self._unread += data
        while len(self._unread) >= _TAG_BYTES:
            tag = self._unread[:_TAG_BYTES]
            if tag != b"/A":
                yield refusal("broken_stream", _explain_wrong_tag(tag))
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

    def explain_unread(self) -> str | None:
        if not self._unread:
            return None
        if not self._unread.startswith(b"/"):
            problem = _explain_wrong_tag(self._unread)
            return f"The server would close the connection when the next byte came. {problem}"
        return (
            f"A turn has {_TURN.size} bytes, but only {len(self._unread)} came, "
            f"so the server would wait for more. {_EXAMPLE}"
        )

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


def _explain_wrong_tag(tag: bytes) -> str:
    problem = f"The tag is {quote(tag)}, not /A."
    if tag.startswith((b"\r", b"\n")):
        problem += " That is a newline, and nothing may come between turns."
    return f"{problem} {_EXAMPLE}"


class SlashClient(ClientSide):
    def __init__(self) -> None:
        self._unread = b""
        self._offset = 0  # how far into `_unread` the message being read has come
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
        while len(self._unread) >= _TAG_BYTES:
            self._offset = _TAG_BYTES
            try:
                message = self._read_message(self._unread[:_TAG_BYTES])
            except EOFError:
                return  # The message is read again from its tag when more has come.
            self._unread = self._unread[self._offset :]
            if message:
                yield message

    def _read_message(self, tag: bytes) -> Outbound | None:
        """Read what follows a tag. Food is kept for the next state, and is no message itself."""
        match tag:
            case b"/U":
                (id,) = self._read_numbers(1)
                return Joined(id, f"P{id}")
            case b"/F":
                self._foods = self._read_foods()
                return None
            case b"/S":
                return self._read_state()
            case b"/W":
                return Finished(won=True)
            case b"/R":
                return Finished(won=False)
            case b"/L":
                return Died(None)
        raise ValueError(f"unknown tag: {quote(tag)}")

    def _read_foods(self) -> tuple[Cell, ...]:
        (count,) = self._read_numbers(1)
        numbers = self._read_numbers(3 * count)
        return tuple(zip(numbers[::3], numbers[1::3], strict=True))

    def _read_state(self) -> State:
        (count,) = self._read_numbers(1)
        snakes = tuple(self._read_snake() for _ in range(count))
        self._tick += 1
        return State(
            tick=self._tick,
            width=WIDTH,
            height=HEIGHT,
            foods=self._foods,
            snakes=snakes,
            status=Status(_USUAL_TICK_MS),
        )

    def _read_snake(self) -> SnakeState:
        id, length, direction = self._read_numbers(3)
        numbers = self._read_numbers(2 * length)
        return SnakeState(
            id=id,
            name=f"P{id}",
            body=tuple(zip(numbers[::2], numbers[1::2], strict=True)),
            dir=_DIRECTIONS[direction % len(_DIRECTIONS)],
            color=PALETTE[id % len(PALETTE)],
        )

    def _read_numbers(self, count: int) -> tuple[int, ...]:
        """Read the next integers, or raise EOFError if they have not all come yet."""
        if not 0 <= count <= _MOST_NUMBERS:
            raise ValueError(f"impossible count: {count}")
        start = self._offset
        self._offset += _NUMBER_BYTES * count
        if self._offset > len(self._unread):
            raise EOFError
        return struct.unpack_from(f">{count}i", self._unread, start)


def dissect(data: bytes) -> Iterator[tuple[bytes, str]]:
    # No legal integer is large enough to begin with a slash.
    for piece in re.findall(rb"(?s)/.|....", data):
        if len(piece) == _TAG_BYTES:
            yield piece, f"tag {piece.decode('latin-1')}"
        else:
            yield piece, str(int.from_bytes(piece))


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
