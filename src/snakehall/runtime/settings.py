"""What the host has changed about the set of rooms, and the directory that results."""

import logging
from collections.abc import Mapping
from functools import lru_cache

import msgspec
from msgspec.structs import replace

from ..mistakes import MistakeError
from ..quoting import quote
from ..rooms.config import RoomConfig
from ..rooms.reading import read_stored_room
from ..storage.store import Store
from .messages import Block, Change, CloseRoom, Directory, RemoveName

log = logging.getLogger(__name__)

# The kinds of setting, as the start of their keys.
_CREATED, _CLOSED, _GENERATION, _BLOCKED = "room:", "closed:", "generation:", "blocked:"
_REMOVED = "removed:"


class Settings:
    def __init__(self, configured: Mapping[str, RoomConfig], max_rooms: int, store: Store) -> None:
        self._configured = configured
        self._max_rooms = max_rooms
        self._store = store

    async def directory(self) -> Directory:
        return self._directory(await self._store.settings())

    async def change(self, change: Change) -> None:
        """Each is judged against the stored settings, whatever other processes are changing."""
        await self._store.change_settings(lambda stored: self._changes(stored, change))

    def _directory(self, stored: Mapping[str, str]) -> Directory:
        closed = _under(_CLOSED, stored)
        # A configured room stays closed until its config changes, or the host makes it anew.
        configured = {
            name: config
            for name, config in self._configured.items()
            if name not in closed or _read(closed[name]) != config
        }
        rooms = {name: config for name, config in configured.items() if not config.optional}
        for name, text in _under(_CREATED, stored).items():
            if name not in rooms and (created := _read(text)):
                rooms[name] = created
        for name, config in configured.items():
            if len(rooms) < self._max_rooms:
                rooms.setdefault(name, config)
        return Directory(
            {name: replace(c, generation=_generation(name, stored)) for name, c in rooms.items()},
            frozenset(_under(_BLOCKED, stored)),
            frozenset({*closed, *_under(_GENERATION, stored)} - rooms.keys()),
            frozenset(_under(_REMOVED, stored)),
        )

    def _changes(self, stored: Mapping[str, str], change: Change) -> dict[str, str | None]:
        if isinstance(change, Block):
            return {_BLOCKED + change.address: "" if change.blocked else None}
        if isinstance(change, RemoveName):
            return {_REMOVED + change.key: "" if change.removed else None}
        rooms = self._directory(stored).rooms
        name = change.name if isinstance(change, CloseRoom) else change.config.name
        changes: dict[str, str | None] = {_GENERATION + name: str(_generation(name, stored) + 1)}
        if isinstance(change, CloseRoom):
            if name in self._configured:
                changes[_CLOSED + name] = _write(self._configured[name])
            return changes | {_CREATED + name: None}
        rooms = {key: config for key, config in rooms.items() if not config.optional}
        if name in rooms:
            raise MistakeError(f'There is a room "{name}" already.')
        if len(rooms) >= self._max_rooms:
            raise MistakeError(
                f"There are {self._max_rooms} rooms, the limit (max_rooms). Close one first."
            )
        return changes | {_CREATED + name: _write(change.config)}


def _under(prefix: str, stored: Mapping[str, str]) -> dict[str, str]:
    return {
        key.removeprefix(prefix): stored[key] for key in sorted(stored) if key.startswith(prefix)
    }


def _generation(name: str, stored: Mapping[str, str]) -> int:
    """Closing or making a room starts a new one. A close by version 1 left only its mark."""
    only_marked = _CLOSED + name in stored and _CREATED + name not in stored
    return int(stored.get(_GENERATION + name, only_marked))


def _write(config: RoomConfig) -> str:
    return msgspec.json.encode(config).decode()


@lru_cache(maxsize=1024)  # a node on Redis reads them all twice a second
def _read(text: str) -> RoomConfig | None:
    try:
        return read_stored_room(text)
    except (ValueError, LookupError, TypeError) as error:
        log.warning("The stored room %s cannot be read, and is ignored: %r", quote(text), error)
        return None
