"""One tick of a game, and what is worked out from it once for all the brains that look at it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..games.snake.board import HEADINGS, STEPS, Cell, Heading
from ..games.snake.rules import SnakeRules
from .directions import DIRECTIONS, Direction, Point


class EngineSnake(NamedTuple):
    """A living snake in the engine's terms, which are cheaper than a brain's."""

    body: tuple[Cell, ...]
    heading: Heading
    score: int = 0
    crowns: int = 0


@dataclass(frozen=True)
class Snake:
    name: str
    body: tuple[Point, ...]
    direction: Direction
    score: int
    crowns: int

    @property
    def head(self) -> Point:
        return self.body[0]


@dataclass
class Position:
    rules: SnakeRules
    living: dict[str, EngineSnake]
    foods: tuple[Cell, ...]
    tick: int
    tick_ms: int
    seconds_left: int | None = None

    def step_from(self, cell: Cell, heading: Heading) -> Cell:
        rules, (dx, dy) = self.rules, STEPS[heading]
        if rules.edges == "wrap":
            return (cell[0] + dx) % rules.board_width, (cell[1] + dy) % rules.board_height
        return cell[0] + dx, cell[1] + dy

    def snake(self, name: str) -> Snake:
        body, heading, score, crowns = self.living[name]
        return Snake(name, tuple(map(Point._make, body)), DIRECTIONS[heading], score, crowns)

    @cached_property
    def snakes(self) -> tuple[Snake, ...]:
        return tuple(map(self.snake, self.living))

    @cached_property
    def solid(self) -> set[Cell]:
        """Where bodies will be after this tick. A tail moves on, unless its snake may eat."""
        cells: set[Cell] = set()
        foods = set(self.foods)
        for body, *_ in self.living.values() if self.rules.bodies_collide else ():
            may_eat = any(self.step_from(body[0], heading) in foods for heading in HEADINGS)
            cells.update(body if may_eat or len(body) == 1 else body[:-1])
        return cells
