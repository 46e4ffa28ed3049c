"""What plays a snake, whatever it is made of."""

from collections.abc import Callable
from typing import NamedTuple

from ..brains.directions import Direction
from ..brains.game import Game

Report = Callable[[str], None]


class Moment(NamedTuple):
    """A position, and its place in a game. In a room without games, a life is a game."""

    game: Game
    game_id: str
    turn: int
    over: bool = False  # this is the last that the player sees of it


class Player:
    """Several can think at once: each is asked, and then each gives its answer."""

    def ask(self, moment: Moment) -> None:
        raise NotImplementedError

    def answer(self) -> Direction | None:
        """None goes straight on."""
        raise NotImplementedError

    def finish(self, moment: Moment) -> None:
        """A game is over."""

    def close(self) -> None:
        """It is not asked again."""
