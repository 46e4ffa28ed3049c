"""Cells, directions and which cells are covered."""

from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache

Cell = tuple[int, int]

_MOST_KEPT_CELLS = 10_000


class Heading(IntEnum):
    """A direction as the engine and the protocols number it."""

    UP = 0
    RIGHT = 1
    DOWN = 2
    LEFT = 3

    @property
    def opposite(self) -> "Heading":
        return HEADINGS[self ^ 2]  # opposite headings are numbered two apart


HEADINGS = tuple(Heading)
HEADING_NAMES = {heading.name.lower(): heading for heading in Heading}
STEPS: tuple[Cell, ...] = ((0, -1), (1, 0), (0, 1), (-1, 0))  # by heading


class Board:
    """A flat grid that counts the living segments on each cell. (0, 0) is top left."""

    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        self.grid = [0] * (width * height)

    def contains(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height

    def count(self, cell: Cell) -> int:
        """Return how many segments are on a cell, which must be on the board."""
        return self.grid[cell[1] * self.width + cell[0]]

    def cell_at(self, index: int) -> Cell:
        """Return the cell that has this index in the grid."""
        return index % self.width, index // self.width

    def cover(self, cells: Iterable[Cell]) -> None:
        for x, y in cells:
            self.grid[y * self.width + x] += 1

    def uncover(self, cells: Iterable[Cell]) -> None:
        for x, y in cells:
            self.grid[y * self.width + x] -= 1


class Neighbours(dict[Cell, tuple[Cell | None, ...]]):
    """The four cells beside each cell that has been asked for, by heading. A wall is None."""

    def __init__(self, width: int, height: int, wraps: bool) -> None:
        self._shape = width, height, wraps

    def __missing__(self, cell: Cell) -> tuple[Cell | None, ...]:
        if len(self) > _MOST_KEPT_CELLS:
            self.clear()
        width, height, wraps = self._shape
        near: list[Cell | None] = []
        for dx, dy in STEPS:
            x = cell[0] + dx
            y = cell[1] + dy
            is_on_board = 0 <= x < width and 0 <= y < height
            near.append((x % width, y % height) if wraps or is_on_board else None)
        self[cell] = tuple(near)
        return self[cell]

    def __reduce__(self) -> tuple[object, ...]:
        return neighbours_on, self._shape  # rules that are sent to a worker leave the cells behind


@lru_cache(maxsize=8)
def neighbours_on(width: int, height: int, wraps: bool) -> Neighbours:
    return Neighbours(width, height, wraps)
