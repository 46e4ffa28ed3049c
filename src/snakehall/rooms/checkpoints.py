"""A room as bytes. A change to what is saved needs a new version and a migration."""

from typing import Any

import msgspec
from msgspec import Struct

VERSION = 2


class SavedSeat(Struct, frozen=True):
    id: int
    name: str
    lock: bytes | None
    crowns: int
    country: str | None
    keep: bool = False
    won: int = 0
    played_s: float = 0
    address: str = ""


class Checkpoint(Struct, frozen=True):
    game: str  # the name of the room's kind
    generation: int
    seats: list[SavedSeat]
    guests: int  # how many names have been generated
    play: Any  # the kind's own checkpoint
    kept: list[SavedSeat] = []


def pack(checkpoint: Checkpoint) -> bytes:
    return msgspec.msgpack.encode((VERSION, checkpoint))


def unpack(data: bytes) -> Checkpoint:
    """Decode a checkpoint of any version. Its `play` is left as plain values, for its kind."""
    version, body = msgspec.msgpack.decode(data, type=tuple[int, dict[str, Any]])
    if version == 1:
        body = _from_version_1(body)
    elif version != VERSION:
        raise ValueError(f"it has format {version}, and this Snakehall reads up to {VERSION}")
    return msgspec.convert(body, Checkpoint)


def _from_version_1(body: dict[str, Any]) -> dict[str, Any]:
    """Migrate from version 1, which was one flat map in which each seat held its snake."""
    seats = body.get("seats", [])
    snakes = {seat["id"]: seat["snake"] for seat in seats if seat["snake"]}
    return {
        "game": body["type"],
        "generation": 0,
        "seats": [seat | {"won": seat["crowns"]} for seat in seats],
        "guests": body["guests"],
        "play": body | {"snakes": snakes},
    }
