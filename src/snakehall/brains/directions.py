"""Directions and cells, as a brain names them."""

from enum import StrEnum
from typing import NamedTuple

from ..games.snake.board import HEADING_NAMES, Cell, Heading
from ..wording.quoting import quote

_MOST_KEPT_POINTS = 100_000


class Direction(StrEnum):
    """A way to move. Each is equal to its name, so a brain can use either."""

    UP = "up"
    RIGHT = "right"
    DOWN = "down"
    LEFT = "left"

    def __repr__(self) -> str:
        return repr(self.value)

    @property
    def opposite(self) -> "Direction":
        return DIRECTIONS[heading_of(self).opposite]


DIRECTIONS = tuple(Direction)  # indexed by Heading


class Point(NamedTuple):
    """A cell. (0, 0) is top left, and y grows downwards."""

    x: int
    y: int


class _Points(dict[Cell, Point]):
    """The points made so far. Looking one up is ten times as quick as making one."""

    def __missing__(self, cell: Cell) -> Point:
        if len(self) > _MOST_KEPT_POINTS:
            self.clear()
        point = Point(*cell)
        self[cell] = point
        return point


point_at = _Points().__getitem__


def heading_of(direction: object) -> Heading:
    """Return the engine's heading for a Direction, or for its name in any case."""
    if type(direction) is Direction:
        return HEADING_NAMES[direction]
    if isinstance(direction, str) and direction.lower() in HEADING_NAMES:
        return HEADING_NAMES[direction.lower()]
    raise ValueError(f'a direction is "up", "right", "down" or "left", not {_describe(direction)}')


def _describe(value: object) -> str:
    """Say what was given in place of a direction, and how to get one from it."""
    if _is_cell(value):
        return "a cell (x, y). To head for a cell, use game.toward(cell)"
    if isinstance(value, list | tuple) and value:
        if all(map(_is_cell, value)):
            return "a list of cells. To head for one of them, use game.toward(cell)"
        if all(isinstance(item, str) for item in value):
            return "a list of them. Choose one from the list"
    if callable(value):
        return "a function. Add the brackets, to call it"
    return quote(value)


def _is_cell(value: object) -> bool:
    if not isinstance(value, list | tuple) or len(value) != 2:
        return False
    return all(isinstance(number, int) for number in value)


def read_direction(direction: object) -> Direction:
    return DIRECTIONS[heading_of(direction)]
