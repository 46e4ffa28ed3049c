"""Checksummed, obfuscated packets over TCP. See docs/protocols/packet.md.

A packet is a big-endian header, which gives a length, an opcode and a checksum, and then a payload
with every byte XORed. A state is a map of 40x40 little-endian integers. The board lies in its top
left corner, one cell in from the edges, and all the rest is wall.
"""

import struct
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property

from ..games.snake.board import Cell, Heading
from ..games.snake.rules import PALETTE, SnakeRules
from ..replays.state import SnakeState, State, Status
from ..rooms.commands import Join, Leave
from ..rooms.config import Rules
from ..rooms.notices import Joined, Refusal, RefusedError, refusal
from ..rooms.outputs import Frame
from ..rooms.snake.frames import snake_frame
from ..rooms.snake.messages import Died, Turn
from ..wording.quoting import quote
from .unseen import refuse_hazards, warn_of_hunger
from .wire import (
    ClientSide,
    Data,
    Encoder,
    Hangup,
    Inbound,
    Outbound,
    Ping,
    Pong,
    Private,
    Said,
    ServerSide,
    Wire,
    read_refusal,
)

SIDE = 40
_LARGEST_BOARD = SIDE - 2  # There is a wall on each side.
_HEADER = struct.Struct(">IHH")  # length, opcode, checksum
_MAP = struct.Struct(f"<{SIDE * SIDE}i")
_ID = struct.Struct("<i")
_CHECKSUM_MODULUS = 1 << 16
_XOR = bytes(byte ^ 0x5A for byte in range(256))

# What a cell of the map holds. A snake's cells hold _FIRST_SNAKE plus its id.
_EMPTY = 0
_WALL = 1
_FOOD = 2
_FIRST_SNAKE = 10

_KEYS = (b"W", b"D", b"S", b"A")  # in Heading's order
_FULL = "Server Full"
_EXAMPLE = "00 00 00 01 00 03 00 57 0d is a move up."

# The protocol never gives the speed of the game, so the client assumes this one.
_USUAL_TICK_MS = 200
_LARGEST_SERVER_PAYLOAD = 256 * 1024


class Opcode(IntEnum):
    LOGIN = 1
    LOGIN_REPLY = 2
    MOVE = 3
    UPDATE = 4
    ERROR = 5
    LOGOUT = 6
    DIED = 7
    HEARTBEAT = 8
    HEARTBEAT_REPLY = 9


def pack(opcode: Opcode, payload: bytes = b"") -> bytes:
    checksum = sum(payload) % _CHECKSUM_MODULUS
    return _HEADER.pack(len(payload), opcode, checksum) + payload.translate(_XOR)


class PacketReader:
    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self.unread = bytearray()

    def read(self, data: Data) -> Iterator[tuple[int, bytes]]:
        """Yield the opcode and payload of each packet that the data completes.

        Raise RefusedError for a packet that is too big or has a wrong checksum.
        """
        assert isinstance(data, bytes)
        self.unread += data
        while len(self.unread) >= _HEADER.size:
            length, opcode, checksum = _HEADER.unpack_from(self.unread)
            if length > self._max_bytes:
                raise RefusedError(
                    "too_big",
                    f"The header gives a length of {length}, over the limit of {self._max_bytes}. "
                    f"The header is big-endian: {_EXAMPLE}",
                )
            end = _HEADER.size + length
            if len(self.unread) < end:
                return
            payload = bytes(self.unread[_HEADER.size : end].translate(_XOR))
            payload_sum = sum(payload) % _CHECKSUM_MODULUS
            if checksum != payload_sum:
                raise RefusedError(
                    "broken_stream",
                    f"The checksum is {checksum}, but the payload sums to {payload_sum}. "
                    f"Add up its bytes first, then XOR each with 0x5A: {_EXAMPLE}",
                )
            del self.unread[:end]
            yield opcode, payload


class PacketEncoder(Encoder):
    def state(self, frame: Frame, previous: Frame | None) -> bytes:
        state = snake_frame(frame).state
        origin = SIDE + 1  # the index of the board's cell (0, 0)
        cells = [_WALL] * (SIDE * SIDE)
        empty_row = [_EMPTY] * state.width
        for y in range(state.height):
            row_start = origin + y * SIDE
            cells[row_start : row_start + state.width] = empty_row
        for x, y in state.foods:
            cells[origin + y * SIDE + x] = _FOOD

        living = [snake for snake in state.snakes if snake.alive]
        for snake in living:
            for x, y in snake.body[1:]:
                cells[origin + y * SIDE + x] = _FIRST_SNAKE + snake.id
        # Heads go on last, so that every player shows even where bodies may overlap.
        for snake in living:
            for x, y in snake.body[:1]:
                cells[origin + y * SIDE + x] = _FIRST_SNAKE + snake.id
        return pack(Opcode.UPDATE, _MAP.pack(*cells))


class PacketServer(ServerSide):
    silence_limit_s = 10
    encoder = PacketEncoder()

    caveats = staticmethod(warn_of_hunger)

    @staticmethod
    def unfit(rules: Rules) -> str | None:
        if not isinstance(rules, SnakeRules):
            return None
        if max(rules.board_width, rules.board_height) <= _LARGEST_BOARD:
            return refuse_hazards(rules)
        largest = f"{_LARGEST_BOARD}x{_LARGEST_BOARD}"
        size = f"{rules.board_width}x{rules.board_height}"
        return f"packet cannot draw a board over {largest}, and this one is {size}"

    @cached_property
    def _reader(self) -> PacketReader:
        return PacketReader(self.max_bytes)

    def receive(self, data: Data) -> Iterator[Inbound]:
        try:
            for opcode, payload in self._reader.read(data):
                yield _meaning(opcode, payload)
        except RefusedError as error:
            yield error.refusal

    def explain_unread(self) -> str | None:
        unread = bytes(self._reader.unread)
        if not unread:
            return None
        if not unread.strip(b"\r\n"):
            problem = "A newline is left over, and nothing may come between packets"
        elif len(unread) < _HEADER.size:
            problem = f"A header has {_HEADER.size} bytes, but only {len(unread)} came"
        else:
            length, _, _ = _HEADER.unpack_from(unread)
            came = len(unread) - _HEADER.size
            problem = f"The header gives a length of {length}, but the payload has {came}"
        return f"{problem}. The server would wait for more. {_EXAMPLE}"

    def send(self, message: Private) -> bytes | None:
        match message:
            case Joined(id):
                self.watching = True
                return pack(Opcode.LOGIN_REPLY, _ID.pack(id))
            case Pong():
                return pack(Opcode.HEARTBEAT_REPLY)
            case Died():
                return pack(Opcode.DIED)
            case Refusal(code="at_capacity" | "too_many_connections"):
                return pack(Opcode.ERROR, _FULL.encode())
            # An error packet ends the connection, so lesser refusals go only to the host's log.
            case Refusal() if self.closes_after(message):
                return pack(Opcode.ERROR, f"{message.msg}: {message.hint}".encode())
        return None

    def closes_after(self, message: Private) -> bool:
        return isinstance(message, Died) or super().closes_after(message)


def _meaning(opcode: int, payload: bytes) -> Inbound:
    """Return the command that a client's packet stands for."""
    match opcode:
        case Opcode.MOVE if payload in _KEYS:
            return Turn(Heading(_KEYS.index(payload)), queued=True)
        case Opcode.MOVE:
            return refusal("malformed", f"A move is W, A, S or D, not {quote(payload)}. {_EXAMPLE}")
        case Opcode.HEARTBEAT:
            return Ping()
        case Opcode.LOGOUT:
            return Hangup()
        case Opcode.LOGIN:
            return _read_login(payload)
    return refusal("malformed", f"A client sends opcode 1, 3, 6 or 8, not {opcode}. {_EXAMPLE}")


def _read_login(payload: bytes) -> Join | Refusal:
    if not payload:
        return Join(anonymous=True)
    try:
        return Join(payload.decode())
    except UnicodeDecodeError:
        hint = f"A login holds nothing or a UTF-8 name, not {quote(payload)}."
        return refusal("invalid_name", hint)


class PacketClient(ClientSide):
    """The map does not say which cell is a head, so the newest cell of each snake goes first."""

    heartbeat_s = 3

    def __init__(self) -> None:
        self._reader = PacketReader(max_bytes=_LARGEST_SERVER_PAYLOAD)
        self._bodies: dict[int, tuple[Cell, ...]] = {}
        self._tick = 0

    @property
    def mid_message(self) -> bool:
        return bool(self._reader.unread)

    def send(self, message: Said) -> bytes | None:
        match message:
            case Turn(direction):
                return pack(Opcode.MOVE, _KEYS[direction])
            case Join(name):
                return pack(Opcode.LOGIN, (name or "").encode())
            case Ping():
                return pack(Opcode.HEARTBEAT)
            case Leave():
                return pack(Opcode.LOGOUT)
        return None

    def receive(self, data: Data) -> Iterator[Outbound]:
        try:
            for opcode, payload in self._reader.read(data):
                yield self._read_packet(opcode, payload)
        except RefusedError as error:
            raise ValueError(error.refusal.hint) from None

    def _read_packet(self, opcode: int, payload: bytes) -> Outbound:
        match opcode:
            case Opcode.UPDATE if len(payload) == _MAP.size:
                return self._read_map(payload)
            case Opcode.LOGIN_REPLY if len(payload) == _ID.size:
                id = int.from_bytes(payload, "little")
                return Joined(id, f"P{id}")
            case Opcode.HEARTBEAT_REPLY:
                return Pong()
            case Opcode.DIED:
                return Died(None)
            case Opcode.ERROR:
                text = payload.decode(errors="replace").rstrip("\0")
                if text == _FULL:
                    return Refusal("at_capacity", text, "")
                return read_refusal(text)
        raise ValueError(f"unexpected opcode {opcode} with {len(payload)} bytes")

    def _read_map(self, payload: bytes) -> State:
        cells_by_value: dict[int, list[Cell]] = defaultdict(list)
        for index, value in enumerate(_MAP.unpack(payload)):
            if value > _WALL:
                row, column = divmod(index, SIDE)
                cells_by_value[value].append((column - 1, row - 1))

        snakes = tuple(
            self._read_snake(value - _FIRST_SNAKE, cells)
            for value, cells in sorted(cells_by_value.items())
            if value >= _FIRST_SNAKE
        )
        self._bodies = {snake.id: snake.body for snake in snakes}
        self._tick += 1
        return State(
            tick=self._tick,
            width=_LARGEST_BOARD,
            height=_LARGEST_BOARD,
            foods=tuple(cells_by_value[_FOOD]),
            snakes=snakes,
            status=Status(_USUAL_TICK_MS),
        )

    def _read_snake(self, id: int, cells: list[Cell]) -> SnakeState:
        body_before = self._bodies.get(id, ())
        new_cells = [cell for cell in cells if cell not in body_before]
        old_cells = [cell for cell in cells if cell in body_before]
        return SnakeState(
            id=id,
            name=f"P{id}",
            body=(*new_cells, *old_cells),
            dir=Heading.RIGHT,
            color=PALETTE[id % len(PALETTE)],
        )


def dissect(data: bytes) -> Iterator[tuple[bytes, str]]:
    while len(data) >= _HEADER.size:
        length, opcode, checksum = _HEADER.unpack_from(data)
        yield data[:4], f"length {length}"
        yield data[4:6], f"opcode {opcode}"
        yield data[6:8], f"checksum {checksum}"
        end = _HEADER.size + length
        payload = data[_HEADER.size : end]
        data = data[end:]
        if payload:
            yield payload, f"payload; before the XOR, {quote(payload.translate(_XOR))}"


WIRE = Wire(
    "packet",
    games=("snake",),
    websocket=False,
    port=8888,
    room="survival",
    has_spectators=False,
    server=PacketServer,
    client=PacketClient,
    dissect=dissect,
)
