"""The hazards on a board, and the closing border that makes them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from .board import Cell, Heading
from .dice import Dice
from .rules import SnakeRules

Layers = Mapping[Cell, int]  # how many hazards lie on each cell that has any


def count_hazards(cells: Iterable[Cell]) -> Layers:
    """Count the layers in a list of hazards, where a cell may stand more than once."""
    return dict(Counter(cells))


def list_hazards(layers: Layers) -> tuple[Cell, ...]:
    """List each cell once for each hazard that lies on it."""
    return tuple(Counter(layers).elements())


@dataclass(frozen=True, slots=True)
class Border:
    """How far the border has closed in."""

    ticks: int = 0  # since it last moved
    margins: tuple[int, ...] = (0, 0, 0, 0)  # the depth of each side, by heading


class Hazards:
    """`layers` is replaced and never changed, so that positions can share it."""

    def __init__(self, rules: SnakeRules, dice: Dice) -> None:
        self._rules = rules
        self._dice = dice
        self.border = Border()
        self.layers: Layers = {}

    def count_tick(self) -> None:
        """Move one side of the border in by a cell, if it is time to."""
        if not self._rules.shrink_every_ticks:
            return
        ticks = self.border.ticks + 1
        if ticks < self._rules.shrink_every_ticks:
            self.border = Border(ticks, self.border.margins)
            return
        margins = list(self.border.margins)
        margins[self._dice.below(len(margins))] += 1
        self.place(Border(0, tuple(margins)))

    def place(self, border: Border) -> None:
        """Put the border here, and make every cell outside it a hazard."""
        self.border = border
        self.layers = {}
        if not any(border.margins):
            return
        width = self._rules.board_width
        height = self._rules.board_height
        safe_columns = range(border.margins[Heading.LEFT], width - border.margins[Heading.RIGHT])
        safe_rows = range(border.margins[Heading.UP], height - border.margins[Heading.DOWN])
        self.layers = {
            (x, y): 1
            for y in range(height)
            for x in range(width)
            if x not in safe_columns or y not in safe_rows
        }
