"""One tick of a snake game, which never changes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final, TypeVar

from ...cached import cached
from ...wording.quoting import quote
from ...wording.suggestions import one_of
from .board import HEADINGS, STEPS, Cell, Heading
from .causes import Cause
from .engine import SnakeGame
from .hazards import Layers
from .rules import SnakeRules
from .snake import FrozenSnake

T = TypeVar("T")


@dataclass
class Position:
    """All that a brain may know about one tick. Snakes are known by their names."""

    rules: Final[SnakeRules]
    living: Final[Mapping[str, FrozenSnake]]
    foods: Final[tuple[Cell, ...]]  # oldest first
    tick: Final[int]
    tick_ms: Final[int]  # how long there is to answer
    seconds_left: Final[int | None] = None  # of a timed round
    deaths: Final[Mapping[str, Cause]] = field(default_factory=dict)  # in the tick that led here
    crowns: Final[Mapping[str, int]] = field(default_factory=dict)
    long_dead: Final[tuple[str, ...]] = ()  # those who died earlier in a look-ahead
    hazards: Final[Layers] = field(default_factory=dict)

    @classmethod
    def of_game(
        cls,
        game: SnakeGame,
        names: Sequence[str],
        tick: int,
        tick_ms: int,
        seconds_left: int | None,
        deaths: Mapping[str, Cause],
        crowns: Mapping[str, int],
    ) -> "Position":
        """Freeze what the engine has now. A snake's id is its place in `names`."""
        return cls(
            rules=game.rules,
            living={names[id]: snake.freeze() for id, snake in game.snakes.items()},
            foods=tuple(game.food.cells),
            tick=tick,
            tick_ms=tick_ms,
            seconds_left=seconds_left,
            deaths=deaths,
            crowns=crowns,
            hazards=game.hazards.layers,
        )

    def followed_by(
        self,
        living: Mapping[str, FrozenSnake],
        foods: tuple[Cell, ...],
        deaths: Mapping[str, Cause],
    ) -> "Position":
        """Return the next tick of a look-ahead."""
        long_dead = (*self.long_dead, *self.deaths) if self.deaths else self.long_dead
        # A search makes many of these, and naming the arguments would slow it.
        return Position(
            self.rules,
            living,
            foods,
            self.tick + 1,
            self.tick_ms,
            self.seconds_left,
            deaths,
            self.crowns,
            long_dead,
            self.hazards,
        )

    def check_name(self, name: str) -> None:
        """Raise ValueError unless a snake of this name has been in the game."""
        if name not in self.living and name not in self.deaths and name not in self.long_dead:
            raise ValueError(f"there is no snake {quote(name)}, only {one_of(self.living)}")

    def contains(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.rules.board_width and 0 <= cell[1] < self.rules.board_height

    def step_from(self, cell: Cell, heading: int) -> Cell:
        """Return the next cell that way. Past a wall, it is off the board."""
        rules = self.rules
        dx, dy = STEPS[heading]
        x = cell[0] + dx
        y = cell[1] + dy
        if rules.edges == "wrap":
            return x % rules.board_width, y % rules.board_height
        return x, y

    def heading_between(self, cell: Cell, neighbour: Cell) -> Heading | None:
        """Return the way from a cell to another, or None if that is not beside it."""
        return next((way for way in HEADINGS if self.step_from(cell, way) == neighbour), None)

    def health_after(self, health: int, cell: Cell) -> int:
        """Return the health that is left to a snake whose head moves to this cell."""
        rules = self.rules
        if cell in self.foods:
            return rules.max_health
        if cell not in self.hazards and 0 < health <= rules.max_health:
            return health - 1
        damage = self.hazards.get(cell, 0) * rules.hazard_damage
        return min(max(health - 1 - damage, 0), rules.max_health)

    @cached
    def solid(self) -> set[Cell]:
        """The cells that bodies will still cover after this tick."""
        cells: set[Cell] = set()
        if not self.rules.bodies_collide:
            return cells
        # A tail moves on, unless its snake may eat and keep it.
        foods = set(self.foods) if self.rules.growth == "keep-tail" else None
        for snake in self.living.values():
            body = snake.body
            may_eat = foods and not foods.isdisjoint(self.rules.neighbours[body[0]])
            cells.update(body if may_eat or len(body) == 1 else body[:-1])
        return cells

    def shared(self, work_out: Callable[["Position"], T]) -> T:
        """Return `work_out(self)`, which is called only once for all who are shown this tick."""
        known = vars(self).setdefault("_worked_out", {})  # most of a search's positions need none
        if work_out not in known:
            known[work_out] = work_out(self)
        result: T = known[work_out]
        return result
