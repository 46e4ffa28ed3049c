"""One tick of a game, and what is worked out from it once for all the brains that look at it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar, cast

from ..games.snake.board import STEPS, Cell
from ..games.snake.causes import Cause
from ..games.snake.rules import SnakeRules
from ..quoting import quote
from ..suggestions import one_of
from .cached import cached
from .directions import DIRECTIONS, Direction, Point, point_at

T = TypeVar("T")


class EngineSnake(NamedTuple):
    """A living snake in the engine's terms, which are cheaper than a brain's."""

    body: tuple[Cell, ...]
    heading: int
    score: int = 0
    crowns: int = 0
    health: int | None = None


@dataclass(frozen=True)
class Snake:
    name: str
    body: tuple[Point, ...]
    direction: Direction
    score: int
    crowns: int
    health: int | None = None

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
    deaths: dict[str, Cause] = field(default_factory=dict)  # in the tick that led here
    long_dead: tuple[str, ...] = ()  # those who died earlier in a look-ahead
    _made: dict[str, Snake] = field(default_factory=dict, init=False, compare=False, repr=False)

    def check_name(self, name: str) -> None:
        if name not in self.living and name not in self.deaths and name not in self.long_dead:
            raise ValueError(f"there is no snake {quote(name)}, only {one_of(self.living)}")

    def step_from(self, cell: Cell, heading: int) -> Cell:
        rules, (dx, dy) = self.rules, STEPS[heading]
        if rules.edges == "wrap":
            return (cell[0] + dx) % rules.board_width, (cell[1] + dy) % rules.board_height
        return cell[0] + dx, cell[1] + dy

    def snake(self, name: str) -> Snake:
        if made := self._made.get(name):
            return made
        body, heading, score, crowns, health = self.living[name]
        # Past the frozen class's own __init__, which takes three times as long.
        snake = self._made[name] = object.__new__(Snake)
        fields = snake.__dict__
        fields["name"], fields["body"] = name, tuple(map(point_at, body))
        fields["direction"], fields["health"] = DIRECTIONS[heading], health
        fields["score"], fields["crowns"] = score, crowns
        return snake

    def shared(self, work_out: Callable[["Position"], T]) -> T:
        """`work_out(self)`, once for all the brains that are shown this position."""
        if work_out not in self._shared:
            self._shared[work_out] = work_out(self)
        return cast(T, self._shared[work_out])

    @cached
    def _shared(self) -> dict[object, object]:
        return {}

    @cached
    def solid(self) -> set[Cell]:
        """Where bodies will be after this tick. A tail moves on, unless its snake may keep it."""
        cells: set[Cell] = set()
        foods = set(self.foods) if self.rules.growth == "keep-tail" else None
        for snake in self.living.values() if self.rules.bodies_collide else ():
            body = snake.body
            may_eat = foods and any(self.step_from(body[0], way) in foods for way in range(4))
            cells.update(body if may_eat or len(body) == 1 else body[:-1])
        return cells
