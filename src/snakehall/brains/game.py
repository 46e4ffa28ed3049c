"""The game as a brain sees it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

from ..cached import cached
from ..games.snake.board import HEADING_NAMES, STEPS, Cell
from ..games.snake.hazards import list_hazards
from ..games.snake.look_ahead import advance
from ..games.snake.position import Position
from ..games.snake.snake import FrozenSnake, is_coiled
from ..wording.quoting import quote
from .battlesnake import read_asker, read_request
from .directions import DIRECTIONS, Direction, Point, heading_of, point_at
from .from_position import Cells, read_position, read_rules
from .picture import draw
from .slips import explain_missing_names, wanted_a_cell

# For each heading: straight on, a right turn, a left turn, and back.
_WAYS_FROM = [[(ahead + turn) % 4 for turn in (0, 1, 3, 2)] for ahead in range(4)]
_STEP_BY_NAME = {name: STEPS[heading] for name, heading in HEADING_NAMES.items()}
# A plain number is quicker to work with than a Heading.
_NUMBER_BY_NAME = {name: int(heading) for name, heading in HEADING_NAMES.items()}


class NoDictError(TypeError):
    """A Game has been read as if it were a Battlesnake request."""


@dataclass(frozen=True)
class Snake:
    """One living snake. Its `health` is None where there is no hunger."""

    name: str
    body: tuple[Point, ...]
    direction: Direction
    score: int
    crowns: int
    health: int | None = None

    @property
    def head(self) -> Point:
        return self.body[0]


@dataclass(frozen=True, init=False, repr=False)
class Game:
    """One tick, from where your snake is. It is read-only."""

    _position: Position
    _name: str | None

    def __init__(self, position: Position, name: str | None) -> None:
        # A search makes many of these, and a frozen class's own way of setting fields is slow.
        fields = self.__dict__
        fields["_position"] = position
        fields["_name"] = name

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
        hazards: Cells = (),
    ) -> "Game":
        """Make a game from each snake's cells, head first, by its name. You are the first."""
        chosen_rules = read_rules(rules, width, height, wraps)
        position = read_position(chosen_rules, snakes, foods, health or {}, hazards)
        return cls(position, next(iter(snakes)))

    @classmethod
    def from_battlesnake(cls, request: dict[str, Any]) -> "Game":
        """Make a game from a Battlesnake request, as `json.loads` gives it. You are its `you`."""
        position, names = read_request(request, earlier_names={})
        return cls(position, names[read_asker(request).snake_id])

    def __hash__(self) -> int:
        position = self._position
        bodies = frozenset(snake.body for snake in position.living.values())
        return hash((self._name, position.tick, position.foods, bodies))

    def __str__(self) -> str:
        return draw(self._position, self._name)

    def __getitem__(self, key: object) -> NoReturn:
        is_in_a_request = key in ("game", "turn", "board", "you")
        raise (NoDictError if is_in_a_request else TypeError)(
            "a game has no [keys]. Write a dot, as in game.head"
        )

    def __repr__(self) -> str:
        mine = f", head={self.head}, direction={self.direction}" if self.alive else ""
        return f"Game(tick={self.tick}{mine}, foods={len(self.foods)}, others={len(self.others)})"

    @property
    def tick(self) -> int:
        return self._position.tick

    @property
    def tick_ms(self) -> int:
        """The time that there is to answer, in milliseconds."""
        return self._position.tick_ms

    @property
    def seconds_left(self) -> int | None:
        """The time left in a timed round, or None if none is being played."""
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
    def always_grows(self) -> bool:
        """Whether every snake grows with every move, so that no tail ever moves on."""
        return self._position.rules.always_grows

    @property
    def alive(self) -> bool:
        return self._name in self._position.living

    @property
    def deaths(self) -> dict[str, str]:
        """The cause of each death in the tick that led here, by the snake's name."""
        return dict(self._position.deaths)

    @property
    def health(self) -> int | None:
        """Your health, or None where there is no hunger."""
        return self._mine.health or None

    @cached
    def me(self) -> Snake:
        """Your snake. Once you are dead, this raises LookupError."""
        return self._position.shared(_describe_snakes)[self._living_name]

    @cached
    def head(self) -> Point:
        return point_at(self._mine.body[0])

    @cached
    def body(self) -> tuple[Point, ...]:
        """Your cells, head first."""
        return tuple(map(point_at, self._mine.body))

    @property
    def direction(self) -> Direction:
        return DIRECTIONS[self._mine.heading]

    @cached
    def others(self) -> tuple[Snake, ...]:
        """Every other living snake."""
        snakes = self._position.shared(_describe_snakes).copy()
        if self._name in snakes:
            self.__dict__["me"] = snakes.pop(self._name)  # a search nearly always wants both
        return tuple(snakes.values())

    @cached
    def foods(self) -> tuple[Point, ...]:
        """All the food, oldest first."""
        return tuple(map(point_at, self._position.foods))

    @cached
    def food(self) -> Point | None:
        """The nearest food, or None while there is none."""
        foods = self._position.foods
        if len(foods) < 2:
            return point_at(foods[0]) if foods else None
        if self.wraps:
            return point_at(min(foods, key=self._distance))
        x, y = self._mine.body[0]
        distances = [abs(food_x - x) + abs(food_y - y) for food_x, food_y in foods]
        return point_at(foods[distances.index(min(distances))])

    @cached
    def hazards(self) -> tuple[Point, ...]:
        """The cells that take extra health. A cell that is listed twice takes twice as much."""
        return tuple(map(point_at, list_hazards(self._position.hazards)))

    @property
    def hazard_damage(self) -> int:
        """The extra health that a move onto a hazard takes, unless there is food on it."""
        return self._position.rules.hazard_damage

    def distance(self, cell: Cell, other: Cell | None = None) -> int:
        """Count the steps between two cells on an empty board, or from your head to one."""
        try:
            x, y = other or self.head
            across = abs(cell[0] - x)
            down = abs(cell[1] - y)
        except (TypeError, ValueError):
            raise wanted_a_cell("distance", cell, other or self.head) from None
        if self._position.rules.edges == "wrap":
            return min(across, self.width - across) + min(down, self.height - down)
        return across + down

    _distance = distance  # for `food`, which works where a challenge withholds `distance`

    def next_cell(self, direction: Direction | str, start: Cell | None = None) -> Point:
        """Return the cell one step from `start`, or from your head. It may be off the board."""
        # A flood fill calls little else, so the usual case is done here.
        if self._position.rules.edges != "wrap" and isinstance(direction, str):
            step = _STEP_BY_NAME.get(direction)
            if step:
                cell = start or self.head
                return point_at((cell[0] + step[0], cell[1] + step[1]))
        return point_at(self._position.step_from(start or self.head, heading_of(direction)))

    def is_safe(self, cell: Cell) -> bool:
        """Tell whether no wall or body will be there after this tick. Another head may be."""
        rules = self._position.rules
        try:
            is_on_board = 0 <= cell[0] < rules.board_width and 0 <= cell[1] < rules.board_height
            return is_on_board and cell not in self._position.solid
        except TypeError:
            raise wanted_a_cell("is_safe", cell) from None

    def safe_moves(self) -> list[Direction]:
        """List the legal moves that hit no wall, body or deadly hazard, straight on first."""
        position = self._position
        snake = position.living.get(self._name)  # type: ignore[arg-type]
        if snake is None:
            return []
        rules = position.rules
        ways = _WAYS_FROM[snake.heading]
        if not rules.can_reverse and not is_coiled(snake.body):
            ways = ways[:-1]
        near = rules.neighbours[snake.body[0]]
        solid = position.solid
        hazards = position.hazards
        moves = []
        for way in ways:
            cell = near[way]
            if cell is None or cell in solid:
                continue
            if hazards and cell in hazards and not position.health_after(snake.health, cell):
                continue
            moves.append(DIRECTIONS[way])
        return moves

    def toward(self, cell: Cell | None) -> Direction | None:
        """Choose the safe move that gets nearest to a cell, or any safe one if it is None."""
        moves = self.safe_moves()
        if cell is None or len(moves) < 2:
            return moves[0] if moves else None
        head = self.head
        step_from = self._position.step_from
        try:
            return min(
                moves, key=lambda way: self.distance(step_from(head, HEADING_NAMES[way]), cell)
            )
        except TypeError:
            raise wanted_a_cell("toward", cell) from None

    def after(self, moves: Mapping[str, Direction | str | None]) -> "Game":
        """Play one tick, in which nothing new appears. A snake with no move goes straight on."""
        position = self._position
        turns = {}
        for name, way in moves.items():
            if name not in position.living:
                position.check_name(name)
            elif isinstance(way, str) and way in _NUMBER_BY_NAME:
                turns[name] = _NUMBER_BY_NAME[way]
            elif way is not None:
                turns[name] = heading_of(way)
        return Game(advance(position, turns), self._name)

    def seen_by(self, name: str) -> "Game":
        """Return the same position as another snake sees it."""
        if name not in self._position.living:
            self._position.check_name(name)
        return Game(self._position, name)

    @property
    def _mine(self) -> FrozenSnake:
        return self._position.living[self._living_name]

    @property
    def _living_name(self) -> str:
        if self._name is None:
            raise LookupError("a spectator has no snake: connect with a name to play")
        if self._name not in self._position.living:
            raise LookupError(f"{quote(self._name)} is dead here: look at game.alive first")
        return self._name


explain_missing_names(Game, "game")
explain_missing_names(Snake, "snake")


def _describe_snakes(position: Position) -> dict[str, Snake]:
    snakes = {}
    for name, snake in position.living.items():
        # As in Game, this goes round the frozen class's own slow way of setting fields.
        snakes[name] = described = object.__new__(Snake)
        fields = described.__dict__
        fields["name"] = name
        fields["body"] = tuple(map(point_at, snake.body))
        fields["direction"] = DIRECTIONS[snake.heading]
        fields["score"] = snake.score
        fields["crowns"] = position.crowns.get(name, 0)
        fields["health"] = snake.health or None
    return snakes


def unwrap(game: Game) -> tuple[Position, str | None]:
    """Return a game's position and whose view it is. This is for our own code, not for brains."""
    return game._position, game._name
