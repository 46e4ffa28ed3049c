"""A room as bytes. A change to what is saved needs a new version and a migration."""

from typing import Any

import msgspec
from msgspec import Struct

from ..names import name_key

VERSION = 3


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
    locker: str = ""  # the id under which its code is stored, if it has any


class Checkpoint(Struct, frozen=True):
    game: str  # the name of the room's kind
    generation: int
    seats: list[SavedSeat]
    guests: int  # how many names have been generated
    play: Any  # the kind's own checkpoint
    kept: list[SavedSeat] = []
    former_names: list[str] = []


def pack(checkpoint: Checkpoint) -> bytes:
    return msgspec.msgpack.encode((VERSION, checkpoint))


def unpack(data: bytes) -> Checkpoint:
    """Decode a checkpoint of any version. Its `play` is left as plain values, for its kind."""
    version, body = msgspec.msgpack.decode(data, type=tuple[int, dict[str, Any]])
    if not 1 <= version <= VERSION:
        raise ValueError(f"it has format {version}, and this Snakehall reads up to {VERSION}")
    if version < 2:
        body = _from_version_1(body)
    if version < 3:
        body = _from_version_2(body)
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


def _from_version_2(body: dict[str, Any]) -> dict[str, Any]:
    """Migrate from version 2, whose ladder had another scale, and gave a rank after ten games.

    A row keeps its figures until its entrant next plays, and is then rated afresh. A name with no
    secret was not kept. Now every name with a record is, so that nobody can put a secret on it.
    """
    if body["game"] != "contest":
        return body
    kept = body.setdefault("kept", [])
    owned = {name_key(seat["name"]) for seat in [*body["seats"], *kept]}
    for key, career in body["play"]["ladder"]["careers"].items():
        shown = career["shown"]
        shown |= {"games": career["games"], "wins": career["wins"]}
        career["is_ranked"] = shown["games"] >= 10
        if key not in owned and shown["games"] and not shown["bot"]:
            kept.append(msgspec.to_builtins(SavedSeat(0, shown["name"], None, 0, None)))
    return body
