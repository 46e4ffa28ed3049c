"""Making a room, new or as it was saved."""

from typing import Any

import msgspec

from . import checkpoints
from .checkpoints import Checkpoint
from .config import RoomConfig
from .errands import Surroundings
from .kinds import kind_of
from .room import Room
from .roster import Roster


def read_checkpoint(config: RoomConfig, data: bytes | None) -> Checkpoint | None:
    """Decode a room's checkpoint, or raise if it cannot be read.

    One of another kind is ignored. So is that of an earlier room of this name, unless it lasts.
    """
    if data is None:
        return None
    saved = checkpoints.unpack(data)
    if saved.game != kind_of(config.rules).name:
        return None
    if saved.generation != config.generation and not saved.is_lasting:
        return None
    return saved


def open_room(
    config: RoomConfig,
    roster: Roster,
    saved: Checkpoint | None,
    now: float,
    surroundings: Surroundings | None = None,
) -> Room[Any, Any]:
    """Make a room, and restore it from its checkpoint if it has one."""
    kind = kind_of(config.rules)
    room = kind.room(config, roster)
    if surroundings:
        room.surroundings = surroundings
    if saved:
        room.seats.restore(saved, now)
        room.restore(msgspec.convert(saved.play, kind.checkpoint), now)
    room.follow_roster(now)
    room.begin(now)
    return room
