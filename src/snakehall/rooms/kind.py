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
    """One line in the table of kinds. A kind's own folder fills it in."""

    # Its config

    presets: Mapping[str, Rules]  # the usual one first
    # A kind that shares its game and its presets' names with another is chosen by a key of this
    # name. A room that is named after the key has it set.
    flag: str = ""
    implied_presets: tuple[str, ...] = ()  # with a flag, a room's name implies only these
    # Checks and completes a table that the host wrote, given what errors should call that table.
    prepare_table: Callable[[dict[str, Any], str], dict[str, Any]] | None = None
    bots: tuple[str, ...] = ()  # its house bots, unless the host says otherwise
    slow_bots: tuple[str, ...] = ()  # it may have these too, since it has workers think for them
    default_rooms: tuple[str, ...] = ()  # every server has rooms of these names

    # Running and storing it

    room: type[Room[Any, Any]]
    checkpoint: type[Struct]
    # Replays whose ids start with this are not listed, have a budget of their own, and are deleted
    # by their room. It is a word and a hyphen, and the word names their folder.
    passing_replays: str = ""
    has_lockers: bool = False  # whether its members may keep code on the server

    # Its messages

    frame: type[Frame]
    moves: tuple[Move, ...]  # an example of each, the usual one first
    sent: tuple[type[Struct], ...]  # what clients are sent: states, events and notices
    internal: tuple[type[Struct], ...] = ()  # notices and join options that only protocols see
    players_watch: bool = True  # whether seated players get frames, or only their own notices
    native_only: bool = False  # whether every other protocol is refused

    # On the web

    # The host's orders, by method and by path under /api/rooms/ROOM/.
    orders: Mapping[tuple[str, str], Order] = field(default_factory=dict)
    views: tuple[str, ...] = ()  # what anyone may GET under /api/rooms/ROOM/: see `Room.view`
    host_views: tuple[str, ...] = ()  # the same, but only with the token
    # Views that are not served. The host's search for a name looks through these and the others.
    internal_views: tuple[str, ...] = ()
    pages: Mapping[str, str] = field(default_factory=dict)  # the templates of "play" and "watch"
    admin_script: str | None = None  # under web/static; it adds its controls to the admin page

    @property
    def name(self) -> str:
        return self.flag or self.game

    @property
    def rules(self) -> type[Rules]:
        return type(self._usual_preset)

    @property
    def game(self) -> str:
        return self._usual_preset.game

    @property
    def types(self) -> tuple[type, ...]:
        """Every type of this kind's that may cross a backplane."""
        moves = [type(move) for move in self.moves]
        orders = [type(order) for order in self.orders.values()]
        return self.frame, *self.sent, *self.internal, *moves, *orders

    @property
    def _usual_preset(self) -> Rules:
        return next(iter(self.presets.values()))
