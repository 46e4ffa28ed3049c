"""Where and when food appears."""

from collections.abc import Container, Mapping

from .board import STEPS, Board, Cell
from .dice import Dice
from .rules import SnakeRules
from .snake import MovingSnake


class Food:
    def __init__(
        self, rules: SnakeRules, board: Board, dice: Dice, snakes: Mapping[int, MovingSnake]
    ) -> None:
        self._snakes = snakes
        self._rules = rules
        self._board = board
        self._dice = dice
        self.cells: dict[Cell, None] = {}  # an ordered set, oldest first
        self.wait_ms: int | None = None  # until the next one, where food comes at intervals

    def clear(self) -> None:
        self.cells.clear()
        self.wait_ms = None

    def restock(self, played_ms: int, corpses: Container[Cell]) -> None:
        rules = self._rules
        if rules.food_max_interval_ms:
            self._drip(played_ms, corpses)
        elif len(self.cells) < rules.food_count:
            self.scatter(rules.food_count - len(self.cells), corpses)
        elif (
            played_ms
            and rules.extra_food_percent
            and self._dice.below(100) < rules.extra_food_percent
        ):
            self._drop(corpses)

    def scatter(self, count: int, corpses: Container[Cell]) -> None:
        while count and self._drop(corpses):
            count -= 1

    def _drip(self, played_ms: int, corpses: Container[Cell]) -> None:
        if self.wait_ms is None:
            self.wait_ms = self._next_interval()
        self.wait_ms -= played_ms
        if played_ms and self.wait_ms <= 0:
            self.wait_ms = self._next_interval()
            if len(self.cells) < self._rules.food_count:
                self._drop(corpses)

    def _next_interval(self) -> int:
        low, high = self._rules.food_min_interval_ms, self._rules.food_max_interval_ms
        return low + self._dice.below(high - low + 1)

    def _drop(self, corpses: Container[Cell]) -> bool:
        """Draw once per cell at most, then take the first free one, as Temper Snake does."""
        board, area = self._board, len(self._board.grid)

        heads = [] if self._rules.food_beside_heads else [s.body[0] for s in self._snakes.values()]
        shunned = {(x + dx, y + dy) for x, y in heads for dx, dy in STEPS}

        def is_free(index: int) -> bool:
            cell = board.cell_at(index)
            return not (
                board.grid[index] or cell in self.cells or cell in corpses or cell in shunned
            )

        first_free = next(filter(is_free, range(area)), None)
        if first_free is None:
            return False
        draws = (self._dice.below(area) for _ in range(area))
        self.cells[board.cell_at(next(filter(is_free, draws), first_free))] = None
        return True
