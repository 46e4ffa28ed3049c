"""Oxidar's protocol: MessagePack maps over WebSocket. See docs/protocols/oxidar.md."""

from collections.abc import Iterator
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from ..games.snake.board import HEADINGS, Cell, Heading
from ..games.snake.rules import PRESETS
from ..members.locks import Secret
from ..replays.state import Crown, RoundClock, SnakeState, State, Status
from ..rooms.commands import Join
from ..rooms.notices import Joined, Refusal, RefusedError, code_of, refusal
from ..rooms.outputs import Frame
from ..rooms.snake.frames import Leaderboard, snake_frame
from ..rooms.snake.messages import SnakeOptions, Turn
from ..wording.quoting import quote
from .maps import Vocabulary, as_written, dissect
from .unseen import refuse_hazards, warn_of_hunger
from .wire import ClientSide, Data, Encoder, Inbound, Outbound, Private, Said, ServerSide, Wire

# The protocol never gives the speed of the game, so the client assumes Oxidar's own.
_USUAL_TICK_MS = 200
_DIRECTIONS = "0 (up), 1 (right), 2 (down) or 3 (left)"


class JoinMessage(Struct, frozen=True, omit_defaults=True, tag="join"):
    username: str
    secret: Secret | None = None


class TurnMessage(Struct, frozen=True, tag="turn"):
    dir: Annotated[int, Meta(extra={"expected": _DIRECTIONS})]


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
        frame = snake_frame(frame)
        state = frame.state
        # The arguments are positional because this runs for every snake on every tick.
        snakes = [
            SnakeMessage(
                snake.name, snake.body, snake.dir, snake.crowns, snake.color, snake.country
            )
            for snake in state.snakes
            if snake.alive
        ]
        message = StateMessage(
            tick=state.tick,
            food=frame.last_food,
            snakes=snakes,
            foods=state.foods,
            round=state.status.round,
        )
        return _encode(message)

    def event(self, event: Struct) -> bytes | None:
        # Existing clients fail on a type that they don't know.
        return _encode(event) if isinstance(event, Crown | Leaderboard) else None


class OxidarServer(ServerSide):
    can_retry_join = True
    encoder = OxidarEncoder()
    watching = True
    unfit = staticmethod(refuse_hazards)
    caveats = staticmethod(warn_of_hunger)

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
        elif 0 <= message.dir <= 3:
            yield Turn(HEADINGS[message.dir])
        else:
            yield None  # Any other number is ignored, with no error.

    def send(self, message: Private) -> bytes | None:
        if isinstance(message, Refusal):
            told = VOCABULARY.with_example(message, "turn")
            return _encode(ErrorMessage(told.msg, told.hint, told.reason))
        return None


class OxidarClient(ClientSide):
    """The protocol never says how big the board is, so this starts from Oxidar's and grows it.

    It has no ids and no answer to a join either. Names are numbered as they first appear, and a
    join has worked once its name is on the board.
    """

    def __init__(self) -> None:
        self._width = PRESETS["crowns"].board_width
        self._height = PRESETS["crowns"].board_height
        self._ids: dict[str, int] = {}
        self._joining: str | None = None  # the name in a join that has not been answered

    def send(self, message: Said) -> bytes | None:
        if isinstance(message, Join):
            self._joining = message.name
            return _encode(JoinMessage(message.name or "", message.secret))
        if isinstance(message, Turn):
            return _encode(TurnMessage(message.direction))
        return None

    def receive(self, data: Data) -> Iterator[Outbound]:
        message = _decode(data.encode() if isinstance(data, str) else data)
        if isinstance(message, ErrorMessage):
            self._joining = None
            yield _read_error(message)
        elif isinstance(message, StateMessage):
            state = self._read_state(message)
            if self._joining in self._ids:
                yield Joined(self._ids[self._joining], self._joining)
                self._joining = None
            yield state
        else:
            yield message

    def _read_state(self, message: StateMessage) -> State:
        foods = (message.food,) if message.foods is None else message.foods
        heads = [snake.body[0] for snake in message.snakes if snake.body]
        for x, y in (*foods, *heads):
            self._width = max(self._width, x + 1)
            self._height = max(self._height, y + 1)
        return State(
            tick=message.tick,
            width=self._width,
            height=self._height,
            foods=foods,
            snakes=tuple(self._read_snake(snake) for snake in message.snakes),
            status=Status(_USUAL_TICK_MS, round=message.round),
        )

    def _read_snake(self, snake: SnakeMessage) -> SnakeState:
        return SnakeState(
            id=self._ids.setdefault(snake.name, len(self._ids)),
            name=snake.name,
            body=snake.body,
            dir=snake.dir,
            crowns=snake.crowns,
            color=snake.color,
            country=snake.country,
        )


def _read_error(error: ErrorMessage) -> Refusal:
    """Find the code of an error. This protocol sends only a text, so the text is its code."""
    # Oxidar's README gives the text that we send, but its server sends this one.
    code = "at_capacity" if error.msg == "server full" else code_of(error.msg)
    return Refusal(code, error.msg, hint=error.hint, reason=error.reason)


def _explain_ignored(data: Data) -> Iterator[str]:
    assert isinstance(data, bytes)
    message = VOCABULARY.read_msgpack(data, json_advice="")
    if isinstance(message, TurnMessage) and not 0 <= message.dir <= 3:
        yield f'The server ignores a turn whose "dir" is {quote(message.dir)}. Use {_DIRECTIONS}.'
    yield from VOCABULARY.ignored_keys(data)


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
    ignored=_explain_ignored,
)
