"""What a protocol provides: a server side, a client side and an encoder of broadcasts."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from msgspec import Struct

from ..messages import Message
from ..quoting import printable
from ..rooms.commands import Action
from ..rooms.config import RoomConfig, Rules
from ..rooms.kinds import kind_of
from ..rooms.notices import FINAL_REFUSALS, JOIN_REFUSALS, Refusal, code_of
from ..rooms.outputs import Frame

# One WebSocket message (text is `str`), or any piece of a TCP stream.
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


# None is a message that means nothing, though it counts towards the rate limit.
Inbound = Action | Ping | Hangup | Refusal | None
Private = Message | Pong
Said = Action | Ping | Pong  # by a client
Outbound = Struct  # what a client hears, as `native` would say it


class UnknownValueError(ValueError):
    """A server's message is of a type that we know, but holds something that we do not."""

    def __init__(self, message_type: str, detail: str) -> None:
        super().__init__(detail)
        self.message_type = message_type


class Encoder:
    """Encodes a frame for all of a protocol's clients at once, so it cannot see a connection."""

    text = False  # whether WebSocket messages are text

    def state(self, frame: Frame, previous: Frame | None) -> bytes | None:
        """`previous` is the frame that the clients saw last, or None if they need everything."""
        return None

    def event(self, event: Struct) -> bytes | None:
        return None


class ServerSide:
    """The server's half of one connection."""

    # The client sends something this often, so the connection needs no other keep-alive.
    silence_limit_s: ClassVar[float] = 0
    can_retry_join: ClassVar[bool] = False

    encoder: Encoder
    watching = False  # whether broadcasts are sent to it now

    def __init__(self, room: RoomConfig, max_bytes: int) -> None:
        self.room = room
        self.max_bytes = max_bytes

    @staticmethod
    def unfit(rules: Rules) -> str | None:
        """Why this protocol cannot show a room of its game, if it cannot."""
        return None

    @staticmethod
    def caveat(rules: Rules) -> str | None:
        """What a host should know before pointing this protocol at a room."""
        return None

    def choose(self, options: Mapping[str, str]) -> None:
        """Apply the query of a WebSocket address, or raise RefusedError."""

    def greeting(self) -> bytes | None:
        return None

    def on_connect(self) -> Iterable[Action]:
        return ()

    def receive(self, data: Data) -> Iterator[Inbound]:
        raise NotImplementedError

    def send(self, message: Private) -> bytes | None:
        raise NotImplementedError

    def closes_after(self, message: Private) -> bool:
        return isinstance(message, Refusal) and (
            message.code in FINAL_REFUSALS
            or (message.code in JOIN_REFUSALS and not self.can_retry_join)
        )


class ClientSide:
    """The client's half of one connection. It turns any protocol into `native`'s messages."""

    heartbeat_s: ClassVar[float | None] = None

    @property
    def mid_message(self) -> bool:
        """Whether part of a message is waiting for the rest."""
        return False

    def path(self, room: str) -> str:
        return "/"

    def watch(self) -> Data | None:
        """What a spectator sends first."""
        return None

    def send(self, message: Said) -> Data | None:
        """None for what this protocol cannot say."""
        raise NotImplementedError

    def receive(self, data: Data) -> Iterator[Outbound]:
        """Raises ValueError for what the protocol's server would never send."""
        raise NotImplementedError


def dissect_lines(data: bytes) -> Iterator[tuple[bytes, str]]:
    for line in data.splitlines(keepends=True):
        yield line, printable(line.decode(errors="replace"))


@dataclass(frozen=True)
class Wire:
    name: str
    games: tuple[str, ...]
    websocket: bool
    port: int
    room: str
    has_spectators: bool
    server: type[ServerSide]
    client: type[ClientSide]
    # For /inspect: legal bytes cut into labelled fields, and as a map if they name their fields.
    dissect: Callable[[bytes], Iterator[tuple[bytes, str]]] = dissect_lines
    as_written: Callable[[bytes], list[Any]] = lambda data: []

    def unfit(self, room: RoomConfig) -> str | None:
        if room.game not in self.games:
            return f"{self.name} plays {' and '.join(self.games)}, not {room.game}"
        if (kind := kind_of(room.rules)).native_only and self.name != "native":
            return f"a {kind.name} room speaks only native"
        return self.server.unfit(room.rules)


def read_refusal(text: str) -> Refusal:
    """The client's side of a refusal that was sent as "msg: hint"."""
    msg, _, hint = text.strip().partition(": ")
    return Refusal(code_of(msg), msg, hint)
