"""Finding the names that exist, so that the host can remove the right one."""

from collections.abc import Container, Iterable, Iterator
from typing import Any

import msgspec

from ..names import name_key
from ..rooms.kinds import kind_of
from ..rooms.room import Room

MOST_FOUND = 20


def names_like(text: str, names: Iterable[str], removed: Container[str]) -> list[str]:
    """Return the keys of the names that contain the text, whatever their capitals.

    Removed names are left out. The closest come first, so the very name is never cut off.
    """
    wanted = name_key(text)
    folded = wanted.casefold()
    keys = {name_key(name) for name in set(names)}
    found = [key for key in keys if folded in key.casefold() and key not in removed]
    found.sort(key=lambda key: (key != wanted, len(key), key))
    return found[:MOST_FOUND]


def names_in_room(room: Room[Any, Any]) -> Iterator[str]:
    """Yield the names that a room has of its own, and those that it shows."""
    yield from room.own_names()
    kind = kind_of(room.config.rules)
    for view in kind.views + kind.internal_views:
        yield from _names_within(msgspec.to_builtins(room.view(view, {})))


def _names_within(value: object) -> Iterator[str]:
    """Yield each text that has the key "name", at any depth."""
    if isinstance(value, dict):
        if isinstance(value.get("name"), str):
            yield value["name"]
        value = list(value.values())
    if isinstance(value, list | tuple):
        for item in value:
            yield from _names_within(item)
