"""The game as a brain sees it."""

from dataclasses import dataclass
from functools import cached_property

from ..games.snake.board import Cell
from .directions import DIRECTIONS, Direction, Point, heading_of
from .position import Position, Snake


@dataclass(frozen=True, repr=False)
class Game:
    """One tick, from where your snake is. It is read-only."""

    _position: Position
    _name: str | None

    def __repr__(self) -> str:
        mine = f", head={self.head}, direction={self.direction}" if self._name is not None else ""
        return f"Game(tick={self.tick}{mine}, foods={len(self.foods)}, others={len(self.others)})"

    @property
    def tick(self) -> int:
        return self._position.tick

    @property
    def tick_ms(self) -> int:
        """How long there is to answer."""
        return self._position.tick_ms

    @property
    def seconds_left(self) -> int | None:
        """Of a timed round, while one is being played."""
        return self._position.seconds_left

    @property
    def width(self) -> int:
        return self._position.rules.board_width

    @property
    def height(self) -> int:
        return self._position.rules.board_height

    @property
    def wraps(self) -> bool:
        return self._position.rules.edges == "wrap"

    @property
    def bodies_collide(self) -> bool:
        return self._position.rules.bodies_collide

    @cached_property
    def me(self) -> Snake:
        if self._name is None:
            raise LookupError("a spectator has no snake: connect with a name to play")
        return self._position.snake(self._name)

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
        return tuple(snake for snake in self._position.snakes if snake.name != self._name)

    @cached_property
    def foods(self) -> tuple[Point, ...]:
        """Oldest first."""
        return tuple(map(Point._make, self._position.foods))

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
        return Point._make(self._position.step_from(start or self.head, heading_of(direction)))

    def is_safe(self, cell: Cell) -> bool:
        """Whether a head could be there after this tick, unless another head goes there too."""
        rules = self._position.rules
        return (
            0 <= cell[0] < rules.board_width
            and 0 <= cell[1] < rules.board_height
            and cell not in self._position.solid
        )

    def safe_moves(self) -> list[Direction]:
        """The legal moves that hit no wall or body, straight on first."""
        ahead = heading_of(self.direction)
        ways = (DIRECTIONS[(ahead + turn) % 4] for turn in (0, 1, 3))
        return [way for way in ways if self.is_safe(self.next_cell(way))]

    def toward(self, cell: Cell | None) -> Direction | None:
        """The safe move that gets nearest to a cell; any safe one if it is None."""
        moves = self.safe_moves()
        if cell is not None:
            moves.sort(key=lambda way: self.distance(self.next_cell(way), cell))
        return moves[0] if moves else None
