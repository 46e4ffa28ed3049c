"""What the host has changed about the set of rooms, and the directory that results.

Three rooms may want one name. The first of these gets it:

1. a room that the config file or a flag asks for;
2. a room that the host made on the admin page;
3. a default room.

A configured room that the host has closed stays closed until its config changes. `max_rooms`
only refuses new rooms, so it never hides one that has been stored.

A room of a kind that lasts is *shelved* when it is closed. It keeps all that it has, until it is
made again or deleted.
"""

import logging
from collections.abc import Mapping
from functools import lru_cache

import msgspec
from msgspec.structs import replace

from ..mistakes import MistakeError
from ..rooms.config import ConfiguredRooms, RoomConfig
from ..rooms.kinds import kind_of
from ..rooms.reading import read_stored_room
from ..storage.store import Store
from ..wording.quoting import quote
from .messages import Block, Change, CloseRoom, CreateRoom, DeleteRoom, Directory, RemoveName

log = logging.getLogger(__name__)

# A setting's key starts with one of these.
_CREATED = "room:"  # holds the config of a room that the host made
_CLOSED = "closed:"  # holds the config that a configured room had when the host closed it
_SHELVED = "shelved:"  # holds the config that a shelved room had
_GENERATION = "generation:"
_BLOCKED = "blocked:"
_REMOVED = "removed:"

_Changes = dict[str, str | None]


class Settings:
    def __init__(self, configured: ConfiguredRooms, max_rooms: int, store: Store) -> None:
        self._configured = configured
        self._max_rooms = max_rooms
        self._store = store

    async def directory(self) -> Directory:
        stored = await self._store.settings()
        rooms = self._open_rooms(stored)
        ever_changed = {*_under(_CLOSED, stored), *_under(_GENERATION, stored)}
        shelved = {name: _read(text) for name, text in _under(_SHELVED, stored).items()}
        return Directory(
            rooms=rooms,
            blocked=frozenset(_under(_BLOCKED, stored)),
            closed=frozenset(ever_changed - rooms.keys()),
            removed=frozenset(_under(_REMOVED, stored)),
            shelved={
                name: config for name, config in shelved.items() if config and name not in rooms
            },
        )

    async def change(self, change: Change) -> None:
        """Store a change, or raise MistakeError.

        It is judged against the stored settings, whatever other processes are changing.
        """
        await self._store.change_settings(lambda stored: self._changes(stored, change))

    def _open_rooms(self, stored: Mapping[str, str]) -> dict[str, RoomConfig]:
        rooms = {
            name: config
            for name, config in self._configured.items()
            if not self._is_closed(name, stored)
        }
        asked_for = rooms.keys() & self._configured.asked_for
        for name, text in _under(_CREATED, stored).items():
            if name in asked_for:
                continue
            if created := _read(text):
                rooms[name] = created
        return {
            name: replace(config, generation=_generation(name, stored))
            for name, config in rooms.items()
        }

    def _is_closed(self, name: str, stored: Mapping[str, str]) -> bool:
        """Say whether the host closed this configured room, and its config is still the same."""
        text = stored.get(_CLOSED + name)
        if text is None or _read(text) != self._configured[name]:
            return False
        # Some stored closes are marked "optional". They closed the default room, and not a room
        # with the same rules that the config file has asked for since.
        closed_the_default = msgspec.json.decode(text).get("optional", False)
        return not (closed_the_default and name in self._configured.asked_for)

    def _changes(self, stored: Mapping[str, str], change: Change) -> _Changes:
        match change:
            case Block(address, blocked):
                return {_BLOCKED + address: "" if blocked else None}
            case RemoveName(key, removed):
                return {_REMOVED + key: "" if removed else None}
            case CloseRoom(name):
                return self._close(name, stored)
            case DeleteRoom(name):
                return {_SHELVED + name: None}
            case CreateRoom(config):
                return self._create(config, stored)

    def _close(self, name: str, stored: Mapping[str, str]) -> _Changes:
        changes = _next_generation(name, stored)
        changes[_CREATED + name] = None
        config = self._open_rooms(stored).get(name)
        if config and kind_of(config.rules).room.is_lasting:
            changes[_SHELVED + name] = _write(replace(config, generation=0))
        if name in self._configured:
            changes[_CLOSED + name] = _write(self._configured[name])
        return changes

    def _create(self, config: RoomConfig, stored: Mapping[str, str]) -> _Changes:
        rooms = self._open_rooms(stored)
        if config.name in rooms:
            raise MistakeError(f'There is a room "{config.name}" already.')
        if len(rooms) >= self._max_rooms:
            raise MistakeError(
                f"There are {len(rooms)} rooms, and the limit is {self._max_rooms} (max_rooms). "
                "Close one first."
            )
        changes = _next_generation(config.name, stored)
        changes[_CREATED + config.name] = _write(config)
        changes[_SHELVED + config.name] = None
        return changes


def _under(prefix: str, stored: Mapping[str, str]) -> dict[str, str]:
    """Return the settings whose keys have this prefix, in order, and without it."""
    keys = sorted(key for key in stored if key.startswith(prefix))
    return {key.removeprefix(prefix): stored[key] for key in keys}


def _generation(name: str, stored: Mapping[str, str]) -> int:
    """Return how many times a room of this name has been closed or made."""
    if _GENERATION + name in stored:
        return int(stored[_GENERATION + name])
    # The first release stored no generation when it closed a room.
    if _CLOSED + name in stored and _CREATED + name not in stored:
        return 1
    return 0


def _next_generation(name: str, stored: Mapping[str, str]) -> _Changes:
    return {_GENERATION + name: str(_generation(name, stored) + 1)}


def _write(config: RoomConfig) -> str:
    return msgspec.json.encode(config).decode()


@lru_cache(maxsize=1024)  # a node on Redis reads them all twice a second
def _read(text: str) -> RoomConfig | None:
    try:
        return read_stored_room(text)
    except (ValueError, LookupError, TypeError) as error:
        log.warning("The stored room %s cannot be read, and is ignored: %r", quote(text), error)
        return None
