"""Snakehall's own protocol: JSON or MessagePack over WebSocket. See docs/protocols/native.md.

The server sends a room's states, events and notices as they stand, so their Structs are the wire
format. What a client sends has Structs of its own here, because it has several spellings and must
be checked. `meaning` turns those into commands, and `message_for` does the reverse. The docstrings
of the messages are published in /api/schema.json.
"""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, cast, get_args

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from ..games.snake.board import HEADING_NAMES, HEADINGS
from ..members.locks import Secret, Ticket
from ..replays import deltas
from ..replays.state import State
from ..rooms.commands import Action, Join, Leave, Move, Rename
from ..rooms.config import RoomConfig
from ..rooms.kinds import KINDS, decode_member, kind_of, union_of
from ..rooms.notices import Joined, Left, Refusal, RefusedError, RenameAnswer
from ..rooms.outputs import Frame
from ..rooms.snake.messages import Turn
from ..wording.quoting import quote
from ..wording.suggestions import one_of
from .maps import Vocabulary, as_written, dissect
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
    UnknownValueError,
    Wire,
)

VERSION = 1
# What the query of an address may choose. The first value of each option is its default.
_OPTIONS = {
    "encoding": ("json", "msgpack"),
    "updates": ("state", "delta"),
    "pings": ("seldom", "often"),
}
_HEADING_NUMBERS: tuple[Literal[0, 1, 2, 3], ...] = (0, 1, 2, 3)
# The protocol promises that no integer which the server sends needs more than 32 bits.
_INT32_LIMIT = 2**31


class JoinMessage(Struct, frozen=True, omit_defaults=True, tag="join"):
    """Take a seat. A seat made with a `secret` needs the same one to be resumed.

    With `keep` too, a name that has won a crown waits for its owner. With `instead`, the
    connection's present seat is given up for this one. With `resume`, a player whose snake
    has gone gets no new one until they send `respawn`. With the `ticket` from signing in, others'
    wrong guesses do not hold the join up. With `returning`, the client has connected again by
    itself, so it stays out of a contest that has had a new class meanwhile.
    """

    username: str
    secret: Secret | None = None
    keep: bool = False
    instead: bool = False
    resume: bool = False
    ticket: Ticket = ""
    returning: bool = False


class RenameMessage(Struct, frozen=True, tag="rename"):
    """Take a new name in every room, and keep all else. It needs a secret. Answered by `joined`."""

    username: str


class TurnMessage(Struct, frozen=True, omit_defaults=True, tag="turn"):
    """Steer. The last plain turn of a tick counts; queued turns are taken one per tick.

    `tick` is that of the state that it answers. A room that waits for answers drops a late turn.
    """

    dir: Annotated[
        Literal[0, 1, 2, 3, "up", "right", "down", "left"],
        Meta(extra={"expected": '"up", "right", "down" or "left", or 0 to 3 in that order'}),
    ]
    queue: bool = False
    tick: int | None = None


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


# A kind of room that is chosen by a flag repeats it at the top of its `hello`.
_FLAG_FIELDS: list[Any] = [(kind.flag, bool | UnsetType, UNSET) for kind in KINDS if kind.flag]
_FlaggedHello = msgspec.defstruct("Hello", _FLAG_FIELDS, bases=(Hello,), module=__name__)


def _example_moves() -> Iterator[Any]:
    """Yield an example of each move of each kind of room, as a client would send it."""
    for kind in KINDS:
        for move in kind.moves:
            # A move is a message as it stands. Only a turn has more spellings on the wire.
            yield TurnMessage("up") if isinstance(move, Turn) else move


def _server_messages() -> Iterator[type]:
    yield from (_FlaggedHello, Joined, Left, Refusal, Pong)
    for kind in KINDS:
        yield from kind.sent


VOCABULARY = Vocabulary[Struct](
    JoinMessage("ana"), *_example_moves(), RenameMessage("Anna"), LeaveMessage(), PingMessage(1)
)
ClientMessage = union_of(type(example) for example in VOCABULARY.examples.values())
ServerMessage = union_of(_server_messages())
_SERVER_TYPES = {message.__struct_config__.tag for message in get_args(ServerMessage)}

_decode_json = msgspec.json.Decoder(ServerMessage, dec_hook=decode_member).decode
_decode_msgpack = msgspec.msgpack.Decoder(ServerMessage, dec_hook=decode_member).decode


class NativeEncoder(Encoder):
    takes_recaps = True

    def __init__(self, encoding: str, updates: str) -> None:
        self.text = encoding == "json"
        encoder = msgspec.json.Encoder() if self.text else msgspec.msgpack.Encoder()
        self.encode = encoder.encode
        self._sends_deltas = updates == "delta"
        self._last_private: tuple[Private | None, bytes] = None, b""

    def private(self, message: Private) -> bytes:
        """Encode a message for one client.

        The players of one game may be told the same state in turn, so the last one is remembered.
        Threads may share an encoder, so a message and its bytes are read and replaced as one pair.
        """
        last_message, data = self._last_private
        if message is not last_message:
            data = self.encode(message)
            self._last_private = message, data
        return data

    def state(self, frame: Frame, previous: Frame | None) -> bytes:
        new = frame.state
        if self._sends_deltas and previous is not None:
            old = previous.state
            if isinstance(old, State) and isinstance(new, State):
                return self.encode(deltas.diff(old, new))
        return self.encode(new)

    def event(self, event: Struct) -> bytes:
        return self.encode(event)


# Connections that choose alike share an encoder, and so share each broadcast's bytes.
ENCODERS = {
    (encoding, updates): NativeEncoder(encoding, updates)
    for encoding in _OPTIONS["encoding"]
    for updates in _OPTIONS["updates"]
}


class NativeServer(ServerSide):
    can_retry_join = True
    encoder: NativeEncoder = ENCODERS["json", "state"]
    watching = True

    def __init__(self, room: RoomConfig, max_bytes: int) -> None:
        super().__init__(room, max_bytes)
        self._kind = kind_of(room.rules)

    def choose(self, options: Mapping[str, str]) -> None:
        encoding = self._read_option(options, "encoding")
        updates = self._read_option(options, "updates")
        self.encoder = ENCODERS[encoding, updates]
        self.wants_frequent_pings = self._read_option(options, "pings") == "often"

    def _read_option(self, options: Mapping[str, str], name: str) -> str:
        default, alternative = _OPTIONS[name]
        value = options.get(name, default)
        if value not in _OPTIONS[name]:
            raise RefusedError(
                "bad_address",
                f"{name} in the address must be {one_of(_OPTIONS[name])}, not {quote(value)}. "
                f"Connect to /ws/{self.room.name}?{name}={alternative}.",
            )
        return value

    def greeting(self) -> bytes:
        room = self.room
        flags = {self._kind.flag: True} if self._kind.flag else {}
        hello = _FlaggedHello(
            protocol=VERSION, room=room.name, game=room.game, rules=room.rules, **flags
        )
        return self.encoder.encode(hello)

    def receive(self, data: Data) -> Iterator[Inbound]:
        try:
            if isinstance(data, str):
                yield meaning(VOCABULARY.read_json(data))
            else:
                yield meaning(VOCABULARY.read_msgpack(data, "Send JSON in a text frame."))
        except RefusedError as error:
            yield error.refusal

    def send(self, message: Private) -> bytes | None:
        kind = self._kind
        if isinstance(message, kind.internal):
            return None
        if isinstance(message, RenameAnswer):
            message = message.message
        elif isinstance(message, Refusal):
            usual_move = cast(Struct, kind.moves[0]).__struct_config__.tag
            message = VOCABULARY.with_example(message, str(usual_move))
        elif isinstance(message, Joined | Left):
            self.watching = kind.players_watch or isinstance(message, Left)
        return self.encoder.private(message)


def meaning(message: Struct) -> Action | Ping:
    """Return the command that a client's message stands for."""
    match message:
        case TurnMessage(dir=way, queue=queued, tick=tick):
            heading = HEADINGS[way] if isinstance(way, int) else HEADING_NAMES[way]
            return Turn(heading, queued, tick)
        case JoinMessage():
            return Join(
                message.username,
                message.secret,
                keep=message.keep,
                instead=message.instead,
                resume=message.resume,
                returning=message.returning,
                ticket=message.ticket,
            )
        case RenameMessage(username):
            return Rename(username)
        case LeaveMessage():
            return Leave()
        case PingMessage(id):
            # Timestamps are popular ids, and are too large to be sent back as integers.
            if isinstance(id, int) and abs(id) >= _INT32_LIMIT:
                return Ping(float(id))
            return Ping(id)
    assert isinstance(message, Move)
    return message


def message_for(command: object) -> Struct | None:
    """Return the client's message that stands for a command, or None if there is none."""
    match command:
        case Turn(direction, queued, tick):
            return TurnMessage(_HEADING_NUMBERS[direction], queued, tick)
        case Join():
            return JoinMessage(
                command.name or "",
                command.secret,
                keep=command.keep,
                instead=command.instead,
                resume=command.resume,
                ticket=command.ticket,
                returning=command.returning,
            )
        case Rename(name):
            return RenameMessage(name)
        case Leave():
            return LeaveMessage()
        case Ping(id):
            return PingMessage(id)
        case Move():
            return cast(Struct, command)
    return None


class NativeClient(ClientSide):
    """This client asks the server for deltas, and hands out whole states.

    It ignores types and keys that it does not know. For a value that it does not know it raises
    `UnknownValueError`, because playing on with a guess would be silently wrong.
    """

    def __init__(self) -> None:
        self._state: State | None = None

    def path(self, room: str) -> str:
        return f"/ws/{room}?encoding=msgpack&updates=delta"

    def send(self, message: Said) -> bytes | None:
        said = message_for(message)
        return msgspec.msgpack.encode(said) if said else None

    def receive(self, data: Data) -> Iterator[Outbound]:
        try:
            message = _decode_json(data) if isinstance(data, str) else _decode_msgpack(data)
        except msgspec.ValidationError as error:
            message_type = _type_of(data)
            if message_type in _SERVER_TYPES:
                raise UnknownValueError(message_type, str(error)) from None
            return  # A newer server may send types that we do not know.
        if isinstance(message, deltas.Delta) and self._state:
            message = deltas.apply(self._state, message)
        if isinstance(message, State):
            self._state = message
        yield message


class _AnyMessage(Struct):
    type: str


def _type_of(data: Data) -> str:
    """Return a message's type, or raise ValueError if it is not a map that has one."""
    if isinstance(data, str):
        return msgspec.json.decode(data, type=_AnyMessage).type
    return msgspec.msgpack.decode(data, type=_AnyMessage).type


WIRE = Wire(
    "native",
    games=tuple(dict.fromkeys(kind.game for kind in KINDS)),  # each once, in order
    websocket=True,
    port=9001,
    room="main",
    has_spectators=True,
    server=NativeServer,
    client=NativeClient,
    dissect=dissect,
    as_written=as_written,
    ignored=VOCABULARY.ignored_keys,
)
