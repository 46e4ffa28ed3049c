"""The game as a brain sees it."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..games.snake.board import HEADING_NAMES, Cell
from ..games.snake.snake import is_coiled
from ..quoting import quote
from .cached import cached
from .directions import DIRECTIONS, Direction, Point, heading_of, point_at
from .look_ahead import advance
from .picture import draw
from .position import Position, Snake
from .written import Cells, read_position, read_rules

_WAYS_FROM = [[(ahead + turn) % 4 for turn in (0, 1, 3, 2)] for ahead in range(4)]


@dataclass(frozen=True, init=False, repr=False)
class Game:
    """One tick, from where your snake is. It is read-only."""

    _position: Position
    _name: str | None

    def __init__(self, position: Position, name: str | None) -> None:
        # Past the frozen class's guard, which takes longer than the rest.
        self.__dict__["_position"], self.__dict__["_name"] = position, name

    @classmethod
    def from_position(
        cls,
        snakes: Mapping[str, Cells],
        foods: Cells = (),
        health: Mapping[str, int] | None = None,
        rules: str = "battle",
        width: int | None = None,
        height: int | None = None,
        wraps: bool | None = None,
    ) -> "Game":
        """Each snake's cells by its name, head first. You are the first."""
        position = read_position(
            read_rules(rules, width, height, wraps), snakes, foods, health or {}
        )
        return cls(position, next(iter(snakes)))

    def __str__(self) -> str:
        return draw(self._position, self._name)

    def __repr__(self) -> str:
        mine = f", head={self.head}, direction={self.direction}" if self.alive else ""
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

    @property
    def alive(self) -> bool:
        return self._name in self._position.living

    @property
    def deaths(self) -> dict[str, str]:
        """Who died in the tick that led here, and of what."""
        return dict(self._position.deaths)

    @property
    def health(self) -> int | None:
        """None where there is no hunger."""
        return self.me.health

    @cached
    def me(self) -> Snake:
        if self._name is None:
            raise LookupError("a spectator has no snake: connect with a name to play")
        if self._name not in self._position.living:
            raise LookupError(f"{quote(self._name)} is dead here: look at game.alive first")
        return self._position.snake(self._name)

    @cached
    def head(self) -> Point:
        return self.me.head

    @cached
    def body(self) -> tuple[Point, ...]:
        """Head first."""
        return self.me.body

    @property
    def direction(self) -> Direction:
        return self.me.direction

    @cached
    def others(self) -> tuple[Snake, ...]:
        """Every other living snake."""
        position = self._position
        return tuple([position.snake(name) for name in position.living if name != self._name])

    @cached
    def foods(self) -> tuple[Point, ...]:
        """Oldest first."""
        return tuple(map(point_at, self._position.foods))

    @cached
    def food(self) -> Point | None:
        """The nearest, or None while there is none."""
        foods = self._position.foods
        return point_at(min(foods, key=self.distance)) if foods else None

    def distance(self, cell: Cell, other: Cell | None = None) -> int:
        """Steps between two cells on an empty board, or from your head to one."""
        x, y = other or self.head
        across, down = abs(cell[0] - x), abs(cell[1] - y)
        if self._position.rules.edges == "wrap":
            return min(across, self.width - across) + min(down, self.height - down)
        return across + down

    def next_cell(self, direction: Direction | str, start: Cell | None = None) -> Point:
        """One step from `start`, or from your head. Past a wall, it is off the board."""
        heading = (
            HEADING_NAMES[direction] if type(direction) is Direction else heading_of(direction)
        )
        return point_at(self._position.step_from(start or self.head, heading))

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
        position, moves = self._position, []
        if me := position.living.get(self._name):  # type: ignore[arg-type]
            rules, solid, head = position.rules, position.solid, me.body[0]
            for way in _WAYS_FROM[me.heading][
                : 4 if rules.can_reverse or is_coiled(me.body) else 3
            ]:
                x, y = cell = position.step_from(head, way)
                if cell not in solid and 0 <= x < rules.board_width and 0 <= y < rules.board_height:
                    moves.append(DIRECTIONS[way])
        return moves

    def toward(self, cell: Cell | None) -> Direction | None:
        """The safe move that gets nearest to a cell; any safe one if it is None."""
        moves = self.safe_moves()
        if cell is not None:
            moves.sort(key=lambda way: self.distance(self.next_cell(way), cell))
        return moves[0] if moves else None

    def after(self, moves: Mapping[str, Direction | str | None]) -> "Game":
        """One tick on, with no new food and no rebirth. A snake with no move goes straight on."""
        position, turns = self._position, {}
        for name, way in moves.items():
            if name not in position.living:
                position.check_name(name)
            elif way is not None:
                turns[name] = heading_of(way)
        return Game(advance(position, turns), self._name)

    def seen_by(self, name: str) -> "Game":
        """The same position, as another snake sees it."""
        self._position.check_name(name)
        return Game(self._position, name)


def unwrap(game: Game) -> tuple[Position, str | None]:
    """For the code that carries a game to a brain, and never for a brain."""
    return game._position, game._name
