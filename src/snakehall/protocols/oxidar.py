"""Oxidar's protocol: MessagePack maps over WebSocket. See docs/protocols/oxidar.md."""

from collections.abc import Iterator
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from ..games.snake.board import HEADINGS, Cell, Heading
from ..games.snake.rules import PRESETS
from ..quoting import quote
from ..replays.state import Crown, RoundClock, SnakeState, State, Status
from ..rooms.commands import Join
from ..rooms.notices import Joined, Refusal, RefusedError, code_of, refusal
from ..rooms.outputs import Frame
from ..rooms.snake.frames import Leaderboard, snake_frame
from ..rooms.snake.messages import SnakeOptions, Turn
from .maps import Secret, Vocabulary, as_written, dissect
from .wire import ClientSide, Data, Encoder, Inbound, Outbound, Private, Said, ServerSide, Wire


class JoinMessage(Struct, frozen=True, omit_defaults=True, tag="join"):
    username: str
    secret: Secret | None = None


class TurnMessage(Struct, frozen=True, tag="turn"):
    dir: Annotated[int, Meta(extra={"expected": "0 (up), 1 (right), 2 (down) or 3 (left)"})]


class SnakeMessage(Struct, frozen=True, gc=False):
    name: str
    body: tuple[Cell, ...]
    dir: Heading
    crowns: int
    color: str
    country: str | None = None


class StateMessage(Struct, frozen=True, omit_defaults=True, tag="state"):
    tick: int
    food: Cell
    snakes: list[SnakeMessage]
    foods: tuple[Cell, ...] | None = None
    round: RoundClock | None = None


class ErrorMessage(Struct, frozen=True, omit_defaults=True, tag="error"):
    msg: str
    hint: str = ""
    reason: str = ""


VOCABULARY = Vocabulary[JoinMessage | TurnMessage](JoinMessage("ana"), TurnMessage(1))

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(StateMessage | Crown | Leaderboard | ErrorMessage).decode


class OxidarEncoder(Encoder):
    def state(self, frame: Frame, previous: Frame | None) -> bytes:
        state = snake_frame(frame).state
        snakes = [
            SnakeMessage(s.name, s.body, s.dir, s.crowns, s.color, s.country)
            for s in state.snakes
            if s.alive
        ]
        return _encode(
            StateMessage(
                state.tick, snake_frame(frame).last_food, snakes, state.foods, state.status.round
            )
        )

    def event(self, event: Struct) -> bytes | None:
        # Existing clients fail on a type that they don't know.
        return _encode(event) if isinstance(event, Crown | Leaderboard) else None


class OxidarServer(ServerSide):
    can_retry_join = True
    encoder = OxidarEncoder()
    watching = True

    def receive(self, data: Data) -> Iterator[Inbound]:
        advice = f"For JSON, connect to /ws/{self.room.name} on the server's main port instead."
        if isinstance(data, str):
            yield refusal(
                "expected_binary",
                f"The text frame {quote(data)} came, but this address takes MessagePack in binary "
                f"frames, such as {VOCABULARY.example('join')} encoded. {advice}",
            )
            return
        try:
            message = VOCABULARY.read_msgpack(data, advice)
        except RefusedError as error:
            yield error.refusal
            return
        if isinstance(message, JoinMessage):
            yield Join(message.username, message.secret, options=SnakeOptions(respawn="automatic"))
        else:
            yield Turn(HEADINGS[message.dir]) if 0 <= message.dir <= 3 else None

    def send(self, message: Private) -> bytes | None:
        if isinstance(message, Refusal):
            told = VOCABULARY.with_example(message, "turn")
            return _encode(ErrorMessage(told.msg, told.hint, told.reason))
        return None


class OxidarClient(ClientSide):
    """The protocol never says how big the board is, so this starts from Oxidar's and grows."""

    def __init__(self) -> None:
        self._width, self._height = PRESETS["crowns"].board_width, PRESETS["crowns"].board_height
        self._ids: dict[str, int] = {}
        self._joining: str | None = None

    def send(self, message: Said) -> bytes | None:
        if isinstance(message, Join):
            self._joining = message.name
            return _encode(JoinMessage(message.name or "", message.secret))
        return _encode(TurnMessage(message.direction)) if isinstance(message, Turn) else None

    def receive(self, data: Data) -> Iterator[Outbound]:
        message = _decode(data.encode() if isinstance(data, str) else data)
        if isinstance(message, ErrorMessage):
            self._joining = None
            # Oxidar's README gives the text that we send, but its server sends this one.
            code = "at_capacity" if message.msg == "server full" else code_of(message.msg)
            yield Refusal(code, message.msg, message.hint, message.reason)
        elif isinstance(message, StateMessage):
            state = self._translate(message)
            if self._joining in self._ids:
                yield Joined(self._ids[self._joining], self._joining)
                self._joining = None
            yield state
        else:
            yield message

    def _translate(self, message: StateMessage) -> State:
        foods = (message.food,) if message.foods is None else message.foods
        for x, y in (*foods, *(cell for snake in message.snakes for cell in snake.body[:1])):
            self._width, self._height = max(self._width, x + 1), max(self._height, y + 1)
        snakes = tuple(
            SnakeState(
                self._ids.setdefault(s.name, len(self._ids)),
                s.name,
                s.body,
                s.dir,
                crowns=s.crowns,
                color=s.color,
                country=s.country,
            )
            for s in message.snakes
        )
        return State(
            message.tick, self._width, self._height, foods, snakes, Status(200, round=message.round)
        )


WIRE = Wire(
    "oxidar",
    games=("snake",),
    websocket=True,
    port=9001,
    room="main",
    has_spectators=True,
    server=OxidarServer,
    client=OxidarClient,
    dissect=dissect,
    as_written=as_written,
)
