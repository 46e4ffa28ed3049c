"""The game as a brain sees it."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from ..games.snake.board import HEADING_NAMES, STEPS, Cell, Heading
from ..games.snake.rules import SnakeRules
from ..quoting import quote
from ..rooms.snake.frames import SnakeState, State


class Direction(StrEnum):
    """Each is equal to its name, so a brain can use either."""

    UP = "up"
    RIGHT = "right"
    DOWN = "down"
    LEFT = "left"

    @property
    def opposite(self) -> "Direction":
        return _DIRECTIONS[heading_of(self).opposite]


_DIRECTIONS = tuple(Direction)  # by Heading


class Point(NamedTuple):
    """A cell. (0, 0) is top left, and y grows downwards."""

    x: int
    y: int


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


def heading_of(direction: object) -> Heading:
    """From a Direction or its name."""
    if isinstance(direction, str) and direction.lower() in HEADING_NAMES:
        return HEADING_NAMES[direction.lower()]
    raise ValueError(f'a direction is "up", "right", "down" or "left", not {quote(direction)}')


def read_direction(direction: object) -> Direction:
    return _DIRECTIONS[heading_of(direction)]


class Scene:
    """One tick, and what is worked out from it once for all the brains that look at it."""

    def __init__(self, state: State, rules: SnakeRules) -> None:
        self.state = state
        self.rules = rules
        self.living = {snake.id: snake for snake in state.snakes if snake.alive}

    def around(self, cell: Cell) -> list[Cell]:
        """The four next cells, by Heading."""
        x, y = cell
        if self.rules.edges == "wrap":
            return [((x + dx) % self.state.width, (y + dy) % self.state.height) for dx, dy in STEPS]
        return [(x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)]

    @cached_property
    def snakes(self) -> dict[int, Snake]:
        return {id: _snake(snake) for id, snake in self.living.items()}

    @cached_property
    def solid(self) -> set[Cell]:
        """Where bodies will be after this tick. A tail moves on, unless its snake may eat."""
        cells: set[Cell] = set()
        foods = set(self.state.foods)
        for snake in self.living.values() if self.rules.bodies_collide else ():
            may_stay = len(snake.body) == 1 or not foods.isdisjoint(self.around(snake.body[0]))
            cells.update(snake.body if may_stay else snake.body[:-1])
        return cells


def _snake(state: SnakeState) -> Snake:
    body = tuple(map(Point._make, state.body))
    return Snake(state.name, body, _DIRECTIONS[state.dir], state.score, state.crowns)


@dataclass(frozen=True, repr=False)
class Game:
    """One tick, from where your snake is. It is read-only."""

    _scene: Scene
    _id: int | None

    def __repr__(self) -> str:
        mine = f", head={self.head}, direction={self.direction}" if self._id is not None else ""
        return f"Game(tick={self.tick}{mine}, foods={len(self.foods)}, others={len(self.others)})"

    @property
    def tick(self) -> int:
        return self._scene.state.tick

    @property
    def tick_ms(self) -> int:
        """How long there is to answer."""
        return self._scene.state.status.tick_ms

    @property
    def seconds_left(self) -> int | None:
        """Of a timed round, while one is being played."""
        clock = self._scene.state.status.round
        return clock.seconds_left if clock and clock.phase == "playing" else None

    @property
    def width(self) -> int:
        return self._scene.state.width

    @property
    def height(self) -> int:
        return self._scene.state.height

    @property
    def wraps(self) -> bool:
        return self._scene.rules.edges == "wrap"

    @cached_property
    def me(self) -> Snake:
        if self._id is None:
            raise LookupError("a spectator has no snake: connect with a name to play")
        return _snake(self._scene.living[self._id])

    @property
    def head(self) -> Point:
        return self.me.head

    @property
    def body(self) -> tuple[Point, ...]:
        """Head first."""
        return self.me.body

    @property
    def direction(self) -> Direction:
        return self.me.direction

    @cached_property
    def others(self) -> tuple[Snake, ...]:
        """Every other living snake."""
        return tuple(snake for id, snake in self._scene.snakes.items() if id != self._id)

    @cached_property
    def foods(self) -> tuple[Point, ...]:
        """Oldest first."""
        return tuple(map(Point._make, self._scene.state.foods))

    @cached_property
    def food(self) -> Point | None:
        """The nearest, or None while there is none."""
        return min(self.foods, key=self.distance, default=None)

    def distance(self, cell: Cell, other: Cell | None = None) -> int:
        """Steps between two cells on an empty board, or from your head to one."""
        other = other or self.head
        across, down = abs(cell[0] - other[0]), abs(cell[1] - other[1])
        if self.wraps:
            return min(across, self.width - across) + min(down, self.height - down)
        return across + down

    def next_cell(self, direction: Direction | str, start: Cell | None = None) -> Point:
        """One step from `start`, or from your head. Past a wall, it is off the board."""
        return Point._make(self._scene.around(start or self.head)[heading_of(direction)])

    def is_safe(self, cell: Cell) -> bool:
        """Whether a head could be there after this tick, unless another head goes there too."""
        state = self._scene.state
        return (
            0 <= cell[0] < state.width
            and 0 <= cell[1] < state.height
            and cell not in self._scene.solid
        )

    def safe_moves(self) -> list[Direction]:
        """The legal moves that hit no wall or body, straight on first."""
        ahead = heading_of(self.direction)
        ways = (_DIRECTIONS[(ahead + turn) % 4] for turn in (0, 1, 3))
        return [way for way in ways if self.is_safe(self.next_cell(way))]

    def toward(self, cell: Cell | None) -> Direction | None:
        """The safe move that gets nearest to a cell; any safe one if it is None."""
        moves = self.safe_moves()
        if cell is not None:
            moves.sort(key=lambda way: self.distance(self.next_cell(way), cell))
        return moves[0] if moves else None
