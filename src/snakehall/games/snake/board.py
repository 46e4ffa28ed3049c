"""Cells, directions and which cells are covered."""

from collections.abc import Iterable
from enum import IntEnum

Cell = tuple[int, int]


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
