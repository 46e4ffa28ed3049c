"""A room as bytes. A change to what is saved needs a new version and a migration."""

from typing import Any

import msgspec
from msgspec import Struct

from .migrations import MIGRATIONS, OldOwner

VERSION = len(MIGRATIONS) + 1


class SavedSeat(Struct, frozen=True):
    id: int
    member: str
    is_a_members: bool = True
    crowns: int = 0
    country: str | None = None
    keep: bool = False
    won: int = 0
    played_s: float = 0
    address: str = ""


class Checkpoint(Struct, frozen=True, omit_defaults=True):
    game: str  # the name of the room's kind
    generation: int
    seats: list[SavedSeat]
    guests: int  # how many names have been generated
    play: Any  # the kind's own checkpoint
    absent: list[SavedSeat] = []
    is_lasting: bool = False  # a later room of this name and kind carries on from it
    # Earlier versions held names and locks. A migration puts them here, to be made members.
    old_owners: list[OldOwner] = []


def pack(checkpoint: Checkpoint) -> bytes:
    return msgspec.msgpack.encode((VERSION, checkpoint))


def unpack(data: bytes) -> Checkpoint:
    """Decode a checkpoint of any version. Its `play` is left as plain values, for its kind."""
    version, body = msgspec.msgpack.decode(data, type=tuple[int, dict[str, Any]])
    if not 1 <= version <= VERSION:
        raise ValueError(f"it has format {version}, and this Snakehall reads up to {VERSION}")
    for migrate in MIGRATIONS[version - 1 :]:
        body = migrate(body)
    return msgspec.convert(body, Checkpoint)
