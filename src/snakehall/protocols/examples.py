"""An example of each message of each protocol, made by the real codecs.

The samples come from a room that is opened for the purpose, and that two players join.
"""

import struct
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ..games.snake.rules import SnakeRules
from ..mistakes import MistakeError
from ..replays.state import Crown, Death, Event, State
from ..rooms.commands import Join
from ..rooms.config import RoomConfig
from ..rooms.notices import refusal
from ..rooms.opening import open_room
from ..rooms.outputs import Notice
from ..rooms.roster import Roster
from ..rooms.snake.frames import Leaderboard, SnakeFrame
from ..rooms.snake.leaderboard import leaderboard_of
from ..rooms.snake.room import SnakeRoom
from ..rooms.tictactoe.messages import Matches, MatchesFrame
from ..wording.quoting import quote
from ..wording.suggestions import suggest
from . import native
from .inspection import MAX_BYTES
from .wire import Data, Pong, Wire


def encode_example(wire: Wire, room: RoomConfig, type: str, overrides: dict[str, Any]) -> bytes:
    """Return the bytes of an example message, with some of its fields overridden.

    Messages are named as in `native`, and so are their fields where a protocol names none.
    """
    samples = {
        name: sample for name, sample in _make_samples(room).items() if _encode(wire, room, sample)
    }
    if type not in samples:
        raise MistakeError(f"{wire.name} has no message {quote(type)}. {suggest(type, samples)}")
    sample = samples[type]

    written = wire.as_written(_encode(wire, room, sample))
    if written:
        # The overrides are not checked, so that people can see a wrong message too.
        return msgspec.msgpack.encode(written[0] | overrides)
    try:
        fields = msgspec.to_builtins(sample) | overrides
        return _encode(wire, room, msgspec.convert(fields, sample.__class__))
    except (ValueError, IndexError, OverflowError, struct.error) as error:
        raise MistakeError(f"Those overrides do not fit {type}: {error}.") from None


def _make_samples(config: RoomConfig) -> dict[str, Struct]:
    """Return a sample of each message that a client or this room may send, by its type."""
    room = open_room(replace(config, bots=(), seed=1), Roster(), None, 0)
    notices = []
    for number, name in enumerate(("ana", "bo"), start=1):
        effects = room.handle(("example", number), Join(name), 0)
        notices += [output.message for output in effects.outputs if isinstance(output, Notice)]

    # Of two samples of one type the later is kept, so reversing keeps the first player's notices.
    samples: list[Any] = [
        *native.VOCABULARY.examples.values(),
        *reversed(notices),
        room.state(),
        refusal("name_taken", '"ana" is playing right now. Pick another name.'),
        Pong(1),
    ]
    if isinstance(room, SnakeRoom):
        samples.append(Crown("ana", 1))
        samples.append(Death("ana", "wall"))
        samples.append(leaderboard_of(room.game, room.seats))
    return {str(sample.__struct_config__.tag): sample for sample in samples}


def _encode(wire: Wire, room: RoomConfig, message: Any) -> bytes:
    """Encode a message as its sender would. The bytes are empty if the protocol cannot say it."""
    server = wire.server(room, MAX_BYTES)
    server.choose({"encoding": "msgpack"})
    data: Data | None
    if isinstance(message, native.ClientMessage):
        data = wire.client().send(native.meaning(message))
    elif isinstance(message, State):
        # Overrides must not be able to ask for a huge picture.
        if isinstance(room.rules, SnakeRules):
            message = replace(message, width=room.rules.board_width, height=room.rules.board_height)
        food = message.foods[0] if message.foods else (0, 0)
        frame = SnakeFrame(message, last_food=food)
        data = server.encoder.state(frame, None)
    elif isinstance(message, Matches):
        data = server.encoder.state(MatchesFrame(message), None)
    elif isinstance(message, Event | Leaderboard):
        data = server.encoder.event(message)
    else:
        data = server.send(message)
    if isinstance(data, str):
        return data.encode()
    return data or b""
