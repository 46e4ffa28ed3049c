"""Making a room, new or as it was saved."""

from typing import Any

import msgspec

from . import checkpoints
from .config import RoomConfig
from .kinds import kind_of
from .room import Room


def open_room(config: RoomConfig, checkpoint: bytes | None, now: float) -> Room[Any, Any]:
    """A checkpoint of another kind, or of an earlier room of this name, is ignored."""
    kind = kind_of(config.rules)
    room = kind.room(config)
    saved = None if checkpoint is None else checkpoints.unpack(checkpoint)
    if saved and (saved.game, saved.generation) == (kind.name, config.generation):
        room.seats.restore(saved, now)
        room.restore(msgspec.convert(saved.play, kind.checkpoint), now)
    room.begin(now)
    return room
