"""Directions and cells, as a brain names them."""

from enum import StrEnum
from typing import NamedTuple

from ..games.snake.board import HEADING_NAMES, Cell, Heading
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


class _Points(dict[Cell, Point]):
    """Looking a Point up is ten times as quick as making one."""

    def __missing__(self, cell: Cell) -> Point:
        if len(self) > 100_000:
            self.clear()
        point = self[cell] = Point(*cell)
        return point


point_at = _Points().__getitem__


def heading_of(direction: object) -> Heading:
    """From a Direction or its name."""
    if type(direction) is Direction:
        return HEADING_NAMES[direction]
    if isinstance(direction, str) and (heading := HEADING_NAMES.get(direction.lower())) is not None:
        return heading
    raise ValueError(f'a direction is "up", "right", "down" or "left", not {quote(direction)}')


def read_direction(direction: object) -> Direction:
    return DIRECTIONS[heading_of(direction)]
