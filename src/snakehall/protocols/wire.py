"""What every protocol provides.

A protocol is three classes, and a `Wire` that names them. Its `ServerSide` turns one client's
bytes into commands, and that client's notices into bytes. Its `Encoder` turns a frame into bytes
once, for all of the room's clients. Its `ClientSide` is the other end, which our own clients use.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from msgspec import Struct

from ..messages import Message
from ..rooms.commands import Action
from ..rooms.config import RoomConfig, Rules
from ..rooms.kinds import kind_of
from ..rooms.notices import FINAL_REFUSALS, JOIN_REFUSALS, Refusal, RefusedError, code_of
from ..rooms.outputs import Frame
from ..wording.quoting import printable, quote

# One WebSocket message, which is `str` if it is text, or any piece of a TCP stream.
Data = bytes | str


class Hello(Struct, frozen=True, tag="hello"):
    protocol: int
    room: str
    game: str
    rules: Rules


class Ping(Struct, frozen=True, tag="ping"):
    """Answered by `pong`, with the same `id`."""

    id: int | float | str | None = None


class Pong(Struct, frozen=True, tag="pong"):
    id: int | float | str | None = None


class Hangup(Struct, frozen=True, tag="hangup"):
    """The client asks to be disconnected."""


# What a server hears. None is a message that means nothing, but counts towards the rate limit.
Inbound = Action | Ping | Hangup | Refusal | None
# What a server tells one connection.
Private = Message | Pong
# What a client says.
Said = Action | Ping | Pong
# What a client hears, as `native` would say it.
Outbound = Struct


class UnknownValueError(ValueError):
    """A server's message is of a type that we know, but holds something that we do not."""

    def __init__(self, message_type: str, detail: str) -> None:
        super().__init__(detail)
        self.message_type = message_type


class Encoder:
    """An encoder serves all of a protocol's clients at once, so it cannot see a connection."""

    text = False  # whether WebSocket messages are text
    takes_recaps = False  # whether its clients can be told old news without taking it for new

    def state(self, frame: Frame, previous: Frame | None) -> bytes | None:
        """Encode a frame's state, or return None if there is nothing to send.

        `previous` is the frame that the clients saw last. It is None if they need everything.
        """
        return None

    def event(self, event: Struct) -> bytes | None:
        """Encode an event or a leaderboard, or return None if the protocol has no word for it."""
        return None


class ServerSide:
    """The server's half of one connection."""

    # If this is set, the client must send something this often, and needs no other keep-alive.
    silence_limit_s: ClassVar[float] = 0
    # Whether the connection stays open after a join has been refused.
    can_retry_join: ClassVar[bool] = False

    encoder: Encoder
    watching = False  # whether broadcasts are sent to it now
    wants_frequent_pings = False  # so that the others soon learn that it has gone

    def __init__(self, room: RoomConfig, max_bytes: int) -> None:
        self.room = room
        self.max_bytes = max_bytes

    @staticmethod
    def unfit(rules: Rules) -> str | None:
        """Return why this protocol cannot show a room with these rules, or None if it can."""
        return None

    @staticmethod
    def caveats(rules: Rules) -> Iterable[str]:
        """Return all that a host should know before pointing this protocol at a room."""
        return ()

    def choose(self, options: Mapping[str, str]) -> None:
        """Apply the query of a WebSocket address, or raise RefusedError."""

    def greeting(self) -> bytes | None:
        """Return what the server sends first, if anything."""
        return None

    def on_connect(self) -> Iterable[Action]:
        """Return the actions that connecting implies, for a protocol that has no join message."""
        return ()

    def receive(self, data: Data) -> Iterator[Inbound]:
        """Yield the meaning of each message that the data completes. A mistake is a `Refusal`."""
        raise NotImplementedError

    def explain_unread(self) -> str | None:
        """Say what is wrong with the bytes that wait for the rest of a message, if any do."""
        return None

    def send(self, message: Private) -> bytes | None:
        """Encode a message for this client, or return None if the protocol cannot say it."""
        raise NotImplementedError

    def closes_after(self, message: Private) -> bool:
        """Return whether the connection is closed once this message has been sent."""
        if not isinstance(message, Refusal):
            return False
        if message.code in JOIN_REFUSALS:
            return not self.can_retry_join
        return message.code in FINAL_REFUSALS


class ClientSide:
    """The client's half of one connection. It turns any protocol into `native`'s messages."""

    # How often the client must send a ping, if the protocol demands it.
    heartbeat_s: ClassVar[float | None] = None

    @property
    def mid_message(self) -> bool:
        """Tell whether part of a message is waiting for the rest."""
        return False

    def path(self, room: str) -> str:
        """Return the path and query of the room's WebSocket address."""
        return "/"

    def watch(self) -> Data | None:
        """Return what a spectator sends first, if anything."""
        return None

    def send(self, message: Said) -> Data | None:
        """Encode a message, or return None if the protocol cannot say it."""
        raise NotImplementedError

    def receive(self, data: Data) -> Iterator[Outbound]:
        """Yield each message that the data completes.

        Raise ValueError for data that the protocol's server would never send.
        """
        raise NotImplementedError


def dissect_lines(data: bytes) -> Iterator[tuple[bytes, str]]:
    """Cut a text protocol's bytes into lines, each labelled with its own text."""
    for line in data.splitlines(keepends=True):
        yield line, printable(line.decode(errors="replace"))


@dataclass(frozen=True)
class Wire:
    """One protocol's line in the table of protocols."""

    name: str
    games: tuple[str, ...]
    websocket: bool
    port: int  # unless the host or the player gives another
    room: str  # likewise
    has_spectators: bool
    server: type[ServerSide]
    client: type[ClientSide]
    # For /inspect. This cuts legal bytes into labelled fields.
    dissect: Callable[[bytes], Iterator[tuple[bytes, str]]] = dissect_lines
    # For /inspect. This shows legal bytes as a map, if they name their own fields.
    as_written: Callable[[bytes], list[Any]] = lambda data: []
    # For /inspect. This explains each part of a client's legal data that has no effect.
    ignored: Callable[[Data], Iterable[str]] = lambda data: ()

    def unfit(self, room: RoomConfig) -> str | None:
        """Return why the room cannot be played over this protocol, or None if it can."""
        if room.game not in self.games:
            games = " and ".join(self.games)
            return f"{self.name} plays {games}, not {room.game}"
        kind = kind_of(room.rules)
        if kind.native_only and self.name != "native":
            return f"a {kind.name} room speaks only native"
        return self.server.unfit(room.rules)


def read_text_frame(payload: bytes) -> str:
    """Return the text of a WebSocket's text frame, or raise RefusedError."""
    try:
        return payload.decode()
    except UnicodeDecodeError:
        raise RefusedError(
            "broken_stream",
            f"A text frame must be UTF-8, but this one is {quote(payload)}. "
            "Send MessagePack in a binary frame.",
        ) from None


def read_refusal(text: str) -> Refusal:
    """Read a refusal that was sent as the text "msg: hint", by a protocol that has no codes."""
    msg, _, hint = text.strip().partition(": ")
    return Refusal(code_of(msg), msg, hint)
