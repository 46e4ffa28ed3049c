"""How a round or a game ended. These are stored, and their fields are public."""

from msgspec import Struct


class Placing(Struct, frozen=True, gc=False):
    rank: int
    name: str
    crowns: int
    food: int = 0
    deaths: int = 0
    bot: bool = False


class Result(Struct, frozen=True, tag="result"):
    """A timed round has ended."""

    id: str
    standings: tuple[Placing, ...]
