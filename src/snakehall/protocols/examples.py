"""An example of each message of each protocol, made by the real codecs."""

import struct
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ..games.snake.rules import SnakeRules
from ..mistakes import MistakeError
from ..quoting import quote
from ..replays.state import Crown, Death, Event, State
from ..rooms.commands import Join
from ..rooms.config import RoomConfig
from ..rooms.notices import refusal
from ..rooms.opening import open_room
from ..rooms.outputs import Notice
from ..rooms.snake.frames import Leaderboard, SnakeFrame
from ..rooms.snake.room import SnakeRoom
from ..rooms.snake.view import leaderboard_of
from ..rooms.tictactoe.messages import Matches, MatchesFrame
from ..suggestions import suggest
from . import native
from .inspection import MAX_BYTES
from .wire import Data, Pong, Wire


def encode_example(wire: Wire, room: RoomConfig, type: str, overrides: dict[str, Any]) -> bytes:
    """Messages are named as in `native`, and so are their fields where a protocol names none."""
    samples = {
        name: sample for name, sample in _samples(room).items() if _encode(wire, room, sample)
    }
    if type not in samples:
        raise MistakeError(f"{wire.name} has no message {quote(type)}. {suggest(type, samples)}")
    data = _encode(wire, room, samples[type])
    if written := wire.as_written(data):
        # Not checked, so that people can see what a wrong message looks like too.
        return msgspec.msgpack.encode(written[0] | overrides)
    try:
        changed = msgspec.convert(
            msgspec.to_builtins(samples[type]) | overrides, samples[type].__class__
        )
        return _encode(wire, room, changed)
    except (ValueError, IndexError, OverflowError, struct.error) as error:
        raise MistakeError(f"Those overrides do not fit {type}: {error}.") from None


def _samples(config: RoomConfig) -> dict[str, Struct]:
    room = open_room(replace(config, bots=(), seed=1), None, 0)
    joins = (room.handle(("example", n), Join(name), 0) for n, name in enumerate(("ana", "bo"), 1))
    outputs = [output for effects in joins for output in effects.outputs]
    samples: list[Any] = [
        *native.VOCABULARY.examples.values(),
        *(output.message for output in reversed(outputs) if isinstance(output, Notice)),
        room.state(),
        refusal("name_taken", '"ana" is playing right now. Pick another name.'),
        Pong(1),
    ]
    if isinstance(room, SnakeRoom):
        samples += Crown("ana", 1), Death("ana", "wall"), leaderboard_of(room.game, room.seats)
    return {str(sample.__struct_config__.tag): sample for sample in samples}


def _encode(wire: Wire, room: RoomConfig, message: Any) -> bytes:
    server = wire.server(room, MAX_BYTES)
    server.choose({"encoding": "msgpack"})
    data: Data | None
    if isinstance(message, native.ClientMessage):
        data = wire.client().send(native.meaning(message))
    elif isinstance(message, State):
        # Overrides must not be able to ask for a huge picture.
        if isinstance(room.rules, SnakeRules):
            message = replace(message, width=room.rules.board_width, height=room.rules.board_height)
        frame = SnakeFrame(message, last_food=next(iter(message.foods), (0, 0)))
        data = server.encoder.state(frame, None)
    elif isinstance(message, Matches):
        data = server.encoder.state(MatchesFrame(message), None)
    elif isinstance(message, Event | Leaderboard):
        data = server.encoder.event(message)
    else:
        data = server.send(message)
    return data.encode() if isinstance(data, str) else data or b""
