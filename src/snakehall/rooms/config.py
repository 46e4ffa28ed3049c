"""A room's settings."""

from collections.abc import Iterable, Mapping
from typing import Literal, Protocol, runtime_checkable

from msgspec import Struct

BotName = Literal["careful", "greedy", "random"]
SlowBotName = Literal["expert"]  # a room that thought for it would hold up the others

ROOM_NAME = r"[a-z0-9-]{1,32}"
MAX_BOTS = 100


@runtime_checkable
class Rules(Protocol):
    """Rules are a frozen dataclass of `games`. Each field but `game` is a key of the config."""

    @property
    def game(self) -> str: ...

    @property
    def max_players(self) -> int: ...

    @property
    def disconnect_timeout_s(self) -> float: ...

    @property
    def max_held_seats(self) -> int: ...

    def summary(self) -> str:
        """Describe the game in a sentence."""

    def contradiction(self) -> str | None:
        """Say why no game can be played by these rules, or return None if one can."""


class RoomConfig(Struct, frozen=True):
    name: str
    preset: str
    rules: Rules  # the part that clients are shown
    seed: int | None = None
    bots: tuple[str, ...] = ()
    generation: int = 0  # tells this room from earlier ones of its name

    @property
    def game(self) -> str:
        return self.rules.game


class ConfiguredRooms(dict[str, RoomConfig]):
    """The rooms that the server is started with, by name."""

    def __init__(self, rooms: Mapping[str, RoomConfig], asked_for: Iterable[str]) -> None:
        super().__init__(rooms)
        # The rooms that have a table in the file, or a flag. The rest are there by default.
        self.asked_for = frozenset(asked_for)
