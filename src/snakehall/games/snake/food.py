"""Where and when food appears."""

from collections.abc import Container, Mapping

from .board import STEPS, Board, Cell
from .dice import Dice
from .rules import SnakeRules
from .snake import MovingSnake


class Food:
    """The food on a board. It looks at the engine's own `snakes` and `corpse_cells`."""

    def __init__(
        self,
        rules: SnakeRules,
        board: Board,
        dice: Dice,
        snakes: Mapping[int, MovingSnake],
        corpse_cells: Container[Cell],
    ) -> None:
        self._rules = rules
        self._board = board
        self._dice = dice
        self._snakes = snakes
        self._corpse_cells = corpse_cells
        self.cells: dict[Cell, None] = {}  # an ordered set, oldest first
        self.wait_ms: int | None = None  # until the next one, where food comes at intervals

    def clear(self) -> None:
        self.cells.clear()
        self.wait_ms = None

    def restock(self, played_ms: int) -> None:
        """Add the food that is due. Food that comes by time or by luck needs time to be played."""
        rules = self._rules
        if rules.food_max_interval_ms:
            self._drip(played_ms)
        elif len(self.cells) < rules.food_count:
            self.scatter(rules.food_count - len(self.cells))
        elif played_ms and rules.extra_food_percent:
            is_lucky = self._dice.below(100) < rules.extra_food_percent
            if is_lucky:
                self._drop()

    def scatter(self, count: int) -> None:
        """Add this many foods, or as many as there is room for."""
        for _ in range(count):
            if not self._drop():
                return

    def _drip(self, played_ms: int) -> None:
        """Add one food at the end of each interval, unless there is enough."""
        if self.wait_ms is None:
            self.wait_ms = self._next_interval()
        self.wait_ms -= played_ms
        if played_ms and self.wait_ms <= 0:
            self.wait_ms = self._next_interval()
            if len(self.cells) < self._rules.food_count:
                self._drop()

    def _next_interval(self) -> int:
        shortest = self._rules.food_min_interval_ms
        longest = self._rules.food_max_interval_ms
        return shortest + self._dice.below(longest - shortest + 1)

    def _drop(self) -> bool:
        """Add one food, and tell whether there was room for it."""
        cell = self._choose_cell()
        if cell is None:
            return False
        self.cells[cell] = None
        return True

    def _choose_cell(self) -> Cell | None:
        """Roll once per cell at most, and then take the first free one, as Temper Snake does."""
        board = self._board
        area = len(board.grid)
        shunned = self._shunned_cells()

        def is_free(index: int) -> bool:
            if board.grid[index]:
                return False
            cell = board.cell_at(index)
            return not (cell in self.cells or cell in self._corpse_cells or cell in shunned)

        first_free = next(filter(is_free, range(area)), None)
        if first_free is None:
            return None
        for _ in range(area):
            index = self._dice.below(area)
            if is_free(index):
                return board.cell_at(index)
        return board.cell_at(first_free)

    def _shunned_cells(self) -> set[Cell]:
        """Return the cells beside the heads, if the rules keep food from them."""
        cells: set[Cell] = set()
        if self._rules.food_beside_heads:
            return cells
        for snake in self._snakes.values():
            x, y = snake.body[0]
            for dx, dy in STEPS:
                cells.add((x + dx, y + dy))
        return cells
