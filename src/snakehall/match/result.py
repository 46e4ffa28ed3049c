"""How a match has gone."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ..brains.directions import Direction
from ..games.snake.causes import Cause
from ..games.snake.position import Position


class Demise(NamedTuple):
    tick: int  # the first in which the snake was dead
    cause: Cause


class Choice(NamedTuple):
    """A position that a player was shown, and its answer."""

    position: Position
    move: Direction | None


class Finish(NamedTuple):
    """How a match has gone for one snake."""

    name: str
    rank: int
    crowns: int
    food: int
    deaths: tuple[Demise, ...]  # more than one only where a win gives everyone a new snake
    last_choice: Choice | None  # there is none for a snake that was only steered

    @property
    def cause(self) -> Cause | None:
        """The cause of its last death, if it has died."""
        return self.deaths[-1].cause if self.deaths else None


@dataclass(frozen=True)
class Result:
    finishes: Mapping[str, Finish]  # by name, in the order of the starting places
    winner: str | None  # a draw has none
    ticks: int

    @property
    def ranks(self) -> dict[str, int]:
        return {name: finish.rank for name, finish in self.finishes.items()}
