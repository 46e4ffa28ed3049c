"""Checksummed, obfuscated packets over TCP. See docs/protocols/packet.md."""

import struct
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property

from ..games.snake.board import Cell, Heading
from ..games.snake.rules import PALETTE, SnakeRules
from ..quoting import quote
from ..replays.state import SnakeState, State, Status
from ..rooms.commands import Join, Leave
from ..rooms.config import Rules
from ..rooms.notices import Joined, Refusal, RefusedError, refusal
from ..rooms.outputs import Frame
from ..rooms.snake.frames import snake_frame
from ..rooms.snake.messages import Died, Turn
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
_HEADER = struct.Struct(">IHH")
_MAP = struct.Struct(f"<{SIDE * SIDE}i")
_XOR = bytes(byte ^ 0x5A for byte in range(256))
_EMPTY, _WALL, _FOOD, _FIRST_SNAKE = 0, 1, 2, 10
_KEYS = (b"W", b"D", b"S", b"A")  # in Heading's order
_FULL = "Server Full"
_EXAMPLE = "00 00 00 01 00 03 00 57 0d is a move up."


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
    return _HEADER.pack(len(payload), opcode, sum(payload) % 65536) + payload.translate(_XOR)


class PacketReader:
    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self.unread = bytearray()

    def read(self, data: Data) -> Iterator[tuple[int, bytes]]:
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
            if checksum != sum(payload) % 65536:
                raise RefusedError(
                    "broken_stream",
                    f"The checksum is {checksum}, but the payload sums to {sum(payload) % 65536}. "
                    f"Add up its bytes first, then XOR each with 0x5A: {_EXAMPLE}",
                )
            del self.unread[:end]
            yield opcode, payload


class PacketEncoder(Encoder):
    def state(self, frame: Frame, previous: Frame | None) -> bytes:
        state = snake_frame(frame).state
        cells = [_WALL] * (SIDE * SIDE)
        for y in range(1, state.height + 1):
            cells[y * SIDE + 1 : y * SIDE + 1 + state.width] = [_EMPTY] * state.width
        for x, y in state.foods:
            cells[(y + 1) * SIDE + x + 1] = _FOOD
        living = [snake for snake in state.snakes if snake.alive]
        # Heads go on last, so that every player shows even where bodies may overlap.
        for part in slice(1, None), slice(1):
            for snake in living:
                for x, y in snake.body[part]:
                    cells[(y + 1) * SIDE + x + 1] = _FIRST_SNAKE + snake.id
        return pack(Opcode.UPDATE, _MAP.pack(*cells))


class PacketServer(ServerSide):
    silence_limit_s = 10
    encoder = PacketEncoder()

    @staticmethod
    def unfit(rules: Rules) -> str | None:
        if isinstance(rules, SnakeRules) and max(rules.board_width, rules.board_height) > SIDE - 2:
            size = f"{rules.board_width}x{rules.board_height}"
            return f"packet cannot draw a board over {SIDE - 2}x{SIDE - 2}, and this one is {size}"
        return None

    @cached_property
    def _reader(self) -> PacketReader:
        return PacketReader(self.max_bytes)

    def receive(self, data: Data) -> Iterator[Inbound]:
        try:
            for opcode, payload in self._reader.read(data):
                yield _meaning(opcode, payload)
        except RefusedError as error:
            yield error.refusal

    def send(self, message: Private) -> bytes | None:
        match message:
            case Joined(id):
                self.watching = True
                return pack(Opcode.LOGIN_REPLY, struct.pack("<i", id))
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
            try:
                return Join(payload.decode()) if payload else Join(anonymous=True)
            except UnicodeDecodeError:
                hint = f"A login holds nothing or a UTF-8 name, not {quote(payload)}."
                return refusal("invalid_name", hint)
    return refusal("malformed", f"A client sends opcode 1, 3, 6 or 8, not {opcode}. {_EXAMPLE}")


class PacketClient(ClientSide):
    """The map does not say which cell is a head, so the newest cell of each snake goes first."""

    heartbeat_s = 3

    def __init__(self) -> None:
        self._reader = PacketReader(max_bytes=1 << 18)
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
                yield self._message(opcode, payload)
        except RefusedError as error:
            raise ValueError(error.refusal.hint) from None

    def _message(self, opcode: int, payload: bytes) -> Outbound:
        match opcode:
            case Opcode.UPDATE if len(payload) == _MAP.size:
                return self._read_map(payload)
            case Opcode.LOGIN_REPLY if len(payload) == 4:
                id = int.from_bytes(payload, "little")
                return Joined(id, f"P{id}")
            case Opcode.HEARTBEAT_REPLY:
                return Pong()
            case Opcode.DIED:
                return Died(None)
            case Opcode.ERROR:
                text = payload.decode(errors="replace").rstrip("\0")
                return Refusal("at_capacity", text, "") if text == _FULL else read_refusal(text)
        raise ValueError(f"unexpected opcode {opcode} with {len(payload)} bytes")

    def _read_map(self, payload: bytes) -> State:
        cells: dict[int, list[Cell]] = defaultdict(list)
        for index, value in enumerate(_MAP.unpack(payload)):
            if value > _WALL:
                cells[value].append((index % SIDE - 1, index // SIDE - 1))
        self._bodies = {
            id: tuple(sorted(body, key=self._bodies.get(id, ()).__contains__))
            for value, body in sorted(cells.items())
            if (id := value - _FIRST_SNAKE) >= 0
        }
        snakes = tuple(
            SnakeState(id, f"P{id}", body, Heading.RIGHT, color=PALETTE[id % len(PALETTE)])
            for id, body in self._bodies.items()
        )
        width = height = SIDE - 2
        self._tick += 1
        return State(self._tick, width, height, tuple(cells[_FOOD]), snakes, Status(200))


def dissect(data: bytes) -> Iterator[tuple[bytes, str]]:
    while len(data) >= _HEADER.size:
        length, opcode, checksum = _HEADER.unpack_from(data)
        yield data[:4], f"length {length}"
        yield data[4:6], f"opcode {opcode}"
        yield data[6:8], f"checksum {checksum}"
        payload, data = data[8 : 8 + length], data[8 + length :]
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
