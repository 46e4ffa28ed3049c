"""Making a room, new or as it was saved."""

from typing import Any

import msgspec

from . import checkpoints
from .config import RoomConfig
from .kinds import kind_of
from .room import Room


def open_room(config: RoomConfig, checkpoint: bytes | None, now: float) -> Room[Any, Any]:
    """Make a room, and restore it from its checkpoint if it has one.

    A checkpoint of another kind, or of an earlier room of this name, is ignored.
    """
    kind = kind_of(config.rules)
    room = kind.room(config)
    if checkpoint is not None:
        saved = checkpoints.unpack(checkpoint)
        if saved.game == kind.name and saved.generation == config.generation:
            room.seats.restore(saved, now)
            room.restore(msgspec.convert(saved.play, kind.checkpoint), now)
    room.begin(now)
    return room
