"""Directions and cells, as a brain names them."""

from enum import StrEnum
from typing import NamedTuple

from ..games.snake.board import HEADING_NAMES, Heading
from ..quoting import quote


class Direction(StrEnum):
    """Each is equal to its name, so a brain can use either."""

    UP = "up"
    RIGHT = "right"
    DOWN = "down"
    LEFT = "left"

    @property
    def opposite(self) -> "Direction":
        return DIRECTIONS[heading_of(self).opposite]


DIRECTIONS = tuple(Direction)  # by Heading


class Point(NamedTuple):
    """A cell. (0, 0) is top left, and y grows downwards."""

    x: int
    y: int


def heading_of(direction: object) -> Heading:
    """From a Direction or its name."""
    if isinstance(direction, str) and direction.lower() in HEADING_NAMES:
        return HEADING_NAMES[direction.lower()]
    raise ValueError(f'a direction is "up", "right", "down" or "left", not {quote(direction)}')


def read_direction(direction: object) -> Direction:
    return DIRECTIONS[heading_of(direction)]
