"""Snakehall's own protocol: JSON or MessagePack over WebSocket. See docs/protocols/native.md."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from ..games.snake.board import HEADING_NAMES, HEADINGS
from ..quoting import quote
from ..rooms.commands import Action, Again, AskForBot, Click, Join, Leave, Respawn, Turn
from ..rooms.frames import Frame
from ..rooms.notices import Joined, Left, Refusal, RefusedError
from ..rooms.snake import deltas
from ..rooms.snake.frames import Event, Leaderboard, State
from ..rooms.snake.messages import Died, Finished
from ..rooms.tictactoe.messages import Matches, MatchState, OpponentLeft, Waiting
from ..suggestions import one_of
from .maps import JoinMessage, Vocabulary, as_written, dissect
from .wire import (
    ClientSide,
    Data,
    Encoder,
    Hello,
    Inbound,
    Outbound,
    Ping,
    Pong,
    Private,
    Said,
    ServerSide,
    Wire,
)

VERSION = 1
_OPTIONS = {"encoding": ("json", "msgpack"), "updates": ("state", "delta")}


class TurnMessage(Struct, frozen=True, omit_defaults=True, tag="turn"):
    """Steer. The last plain turn of a tick counts; queued turns are taken one per tick."""

    dir: Annotated[
        Literal[0, 1, 2, 3, "up", "right", "down", "left"],
        Meta(extra={"expected": '"up", "right", "down" or "left", or 0 to 3 in that order'}),
    ]
    queue: bool = False


class RespawnMessage(Struct, frozen=True, tag="respawn"):
    """Get a new snake after a death."""


class LeaveMessage(Struct, frozen=True, tag="leave"):
    """Give the seat up, and go on watching."""


class PingMessage(Struct, frozen=True, tag="ping"):
    """Answered by `pong`, with the same `id`."""

    id: (
        Annotated[int, Meta(ge=-(2**53), le=2**53)]
        | float
        | Annotated[str, Meta(max_length=64, extra={"expected": "text of up to 64 characters"})]
        | None
    ) = None


class ClickMessage(Struct, frozen=True, tag="click"):
    """Mark a tic-tac-toe cell; they are numbered in reading order."""

    cell: Annotated[int, Meta(ge=0, le=8)]


class AgainMessage(Struct, frozen=True, tag="again"):
    """Ask for a tic-tac-toe rematch or, with no opponent, enter the queue."""


class BotMessage(Struct, frozen=True, tag="bot"):
    """Stop waiting for a tic-tac-toe opponent, and play the house bot."""


ClientMessage = (
    JoinMessage
    | TurnMessage
    | RespawnMessage
    | LeaveMessage
    | PingMessage
    | ClickMessage
    | AgainMessage
    | BotMessage
)
ServerMessage = (
    Hello
    | Joined
    | Left
    | State
    | deltas.Delta
    | Event
    | Leaderboard
    | Refusal
    | Pong
    | Waiting
    | MatchState
    | Matches
    | OpponentLeft
)

VOCABULARY = Vocabulary[ClientMessage](
    JoinMessage("ana"),
    TurnMessage("up"),
    RespawnMessage(),
    LeaveMessage(),
    PingMessage(1),
    ClickMessage(4),
    AgainMessage(),
    BotMessage(),
)
# The messages that carry nothing, and the action that each one means.
_BARE: dict[ClientMessage, Action] = {
    RespawnMessage(): Respawn(),
    LeaveMessage(): Leave(),
    AgainMessage(): Again(),
    BotMessage(): AskForBot(),
}

_decode_json = msgspec.json.Decoder(ServerMessage).decode
_decode_msgpack = msgspec.msgpack.Decoder(ServerMessage).decode


class NativeEncoder(Encoder):
    def __init__(self, encoding: str, updates: str) -> None:
        self.text = encoding == "json"
        self.encode = (msgspec.json.Encoder() if self.text else msgspec.msgpack.Encoder()).encode
        self._sends_deltas = updates == "delta"

    def state(self, frame: Frame, previous: Frame | None) -> bytes:
        old, new = previous and previous.state, frame.state
        if self._sends_deltas and isinstance(old, State) and isinstance(new, State):
            return self.encode(deltas.diff(old, new))
        return self.encode(new)

    def event(self, event: Event | Leaderboard) -> bytes:
        return self.encode(event)


ENCODERS = {(e, u): NativeEncoder(e, u) for e in _OPTIONS["encoding"] for u in _OPTIONS["updates"]}


class NativeServer(ServerSide):
    can_retry_join = True
    encoder: NativeEncoder = ENCODERS["json", "state"]
    watching = True

    def choose(self, options: Mapping[str, str]) -> None:
        chosen = {name: options.get(name, values[0]) for name, values in _OPTIONS.items()}
        for name, value in chosen.items():
            if value not in _OPTIONS[name]:
                raise RefusedError(
                    "bad_address",
                    f"{name} in the address must be {one_of(_OPTIONS[name])}, not {quote(value)}. "
                    f"Connect to /ws/{self.room.name}?{name}={_OPTIONS[name][1]}.",
                )
        self.encoder = ENCODERS[chosen["encoding"], chosen["updates"]]

    def greeting(self) -> bytes:
        return self.encoder.encode(Hello(VERSION, self.room.name, self.room.game, self.room.rules))

    def receive(self, data: Data) -> Iterator[Inbound]:
        try:
            if isinstance(data, str):
                yield meaning(VOCABULARY.read_json(data))
            else:
                yield meaning(VOCABULARY.read_msgpack(data, "Send JSON in a text frame."))
        except RefusedError as error:
            yield error.refusal

    def send(self, message: Private) -> bytes | None:
        match message:
            case Died() | Finished():
                return None  # everyone is sent `death` and `restart`
            case Refusal():
                message = VOCABULARY.with_example(message, self._usual_move)
            case Joined() | Left() if self.room.game == "tictactoe":
                # Players see only their own match, so a move costs the same in a crowded room.
                self.watching = isinstance(message, Left)
        return self.encoder.encode(message)

    @property
    def _usual_move(self) -> str:
        return "turn" if self.room.game == "snake" else "click"


def meaning(message: ClientMessage) -> Action | Ping:
    match message:
        case TurnMessage(dir=way, queue=queued):
            return Turn(HEADINGS[way] if isinstance(way, int) else HEADING_NAMES[way], queued)
        case JoinMessage(username, secret):
            return Join(username, secret)
        case ClickMessage(cell):
            return Click(cell)
        case PingMessage(id):
            # Timestamps are popular ids, and no integer that we send needs more than 32 bits.
            return Ping(float(id) if isinstance(id, int) and abs(id) >= 2**31 else id)
    return _BARE[message]


def message_for(meant: object) -> ClientMessage | None:
    match meant:
        case Turn(direction, queued):
            return TurnMessage(_NUMBERS[direction], queued)
        case Join(name, secret):
            return JoinMessage(name or "", secret)
        case Click(cell):
            return ClickMessage(cell)
        case Ping(id):
            return PingMessage(id)
    return next((bare for bare, action in _BARE.items() if action == meant), None)


class NativeClient(ClientSide):
    """Asks for deltas, and hands out whole states."""

    def __init__(self) -> None:
        self._state: State | None = None

    def path(self, room: str) -> str:
        return f"/ws/{room}?encoding=msgpack&updates=delta"

    def send(self, message: Said) -> bytes | None:
        said = message_for(message)
        return msgspec.msgpack.encode(said) if said else None

    def receive(self, data: Data) -> Iterator[Outbound]:
        message = _decode_json(data) if isinstance(data, str) else _decode_msgpack(data)
        if isinstance(message, deltas.Delta) and self._state:
            message = deltas.apply(self._state, message)
        if isinstance(message, State):
            self._state = message
        yield message


_NUMBERS: tuple[Literal[0, 1, 2, 3], ...] = (0, 1, 2, 3)

WIRE = Wire(
    "native",
    games=("snake", "tictactoe"),
    websocket=True,
    port=9001,
    room="main",
    has_spectators=True,
    server=NativeServer,
    client=NativeClient,
    dissect=dissect,
    as_written=as_written,
)
