"""All that the rest of the server knows about one kind of room."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from msgspec import Struct

from .commands import Move
from .config import Rules
from .orders import Order
from .outputs import Frame
from .room import Room


@dataclass(frozen=True, kw_only=True)
class Kind:
    presets: Mapping[str, Rules]
    room: type[Room[Any, Any]]
    checkpoint: type[Struct]
    frame: type[Frame]
    moves: tuple[Move, ...]  # an example of each, the usual one first
    sent: tuple[type[Struct], ...]  # what clients are sent: states, events and notices
    internal: tuple[type[Struct], ...] = ()  # notices and join options that only protocols see
    # By method, and path under /api/rooms/ROOM/.
    orders: Mapping[tuple[str, str], Order] = field(default_factory=dict)
    pages: Mapping[str, str] = field(default_factory=dict)  # the templates of "play" and "watch"
    admin_script: str | None = None  # under web/static; it adds its controls to the admin page
    players_watch: bool = True  # whether seated players get frames, or only their own notices
    # A kind that shares its game and its presets' names with another is chosen by this key.
    flag: str = ""
    bots: tuple[str, ...] = ()  # unless the host says otherwise
    views: tuple[str, ...] = ()  # what anyone may GET under /api/rooms/ROOM/: see `Room.view`
    native_only: bool = False
    # Replays whose ids start with this are not listed, have a budget of their own, and are deleted
    # by their room. It is a word and a hyphen, and the word names their folder.
    passing_replays: str = ""
    # Checks and completes a table that the host wrote, given what errors should call that table.
    prepare_table: Callable[[dict[str, Any], str], dict[str, Any]] | None = None
    default_rooms: tuple[str, ...] = ()  # every server has rooms of these names

    @property
    def name(self) -> str:
        return self.flag or self.game

    @property
    def rules(self) -> type[Rules]:
        return type(next(iter(self.presets.values())))

    @property
    def game(self) -> str:
        return next(iter(self.presets.values())).game

    @property
    def types(self) -> tuple[type, ...]:
        """All that may cross a backplane."""
        examples = *self.moves, *self.orders.values()
        return self.frame, *self.sent, *self.internal, *map(type, examples)
