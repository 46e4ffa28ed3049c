"""A room's settings."""

from typing import Literal, Protocol, runtime_checkable

from msgspec import Struct

BotName = Literal["careful", "greedy", "random"]

ROOM_NAME = r"[a-z0-9-]{1,32}"
MAX_BOTS = 100


@runtime_checkable
class Rules(Protocol):
    """A frozen dataclass of `games`. Each field but `game` is a key of a room's config."""

    @property
    def game(self) -> str: ...

    @property
    def max_players(self) -> int: ...

    @property
    def disconnect_timeout_s(self) -> float: ...

    @property
    def max_held_seats(self) -> int: ...

    def summary(self) -> str:
        """The game in a sentence."""

    def contradiction(self) -> str | None:
        """Why no game can be played by these rules, if that is so."""


class RoomConfig(Struct, frozen=True):
    name: str
    preset: str
    rules: Rules  # the part that clients are shown
    seed: int | None = None
    bots: tuple[str, ...] = ()
    generation: int = 0  # tells this room from earlier ones of its name
    optional: bool = False  # nobody asked for it, so it makes way for any room that the host made

    @property
    def game(self) -> str:
        return self.rules.game
