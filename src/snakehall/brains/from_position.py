"""Checking a position that someone has written down for `Game.from_position`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from ..games.snake.board import HEADING_NAMES, Cell, Heading
from ..games.snake.hazards import count_hazards
from ..games.snake.position import Position
from ..games.snake.rules import PRESETS, SnakeRules
from ..games.snake.snake import FrozenSnake
from ..wording.quoting import quote
from ..wording.suggestions import suggest

Cells = Iterable[Sequence[int]]

_LONGEST_SIDE = 4096


def read_rules(
    preset: str, width: int | None, height: int | None, wraps: bool | None
) -> SnakeRules:
    """Return a preset, changed by those of the other arguments that are not None."""
    if preset not in PRESETS:
        raise ValueError(f"there are no rules {quote(preset)}. {suggest(str(preset), PRESETS)}")
    rules = PRESETS[preset]
    if width is not None:
        rules = replace(rules, board_width=width)
    if height is not None:
        rules = replace(rules, board_height=height)
    if wraps is not None:
        rules = replace(rules, edges="wrap" if wraps else "kill")
    for side in rules.board_width, rules.board_height:
        if type(side) is not int or not 0 < side <= _LONGEST_SIDE:
            raise ValueError(f"width and height must be whole numbers from 1 to {_LONGEST_SIDE}")
    return rules


def read_position(
    rules: SnakeRules,
    snakes: Mapping[str, Cells],
    foods: Cells,
    health: Mapping[str, int],
    hazards: Cells,
) -> Position:
    """Raise ValueError, with the reason, if no game could come to this position."""
    if not isinstance(snakes, Mapping) or not snakes:
        raise ValueError('a position needs a snake, as in {"ana": [(5, 5), (5, 6), (5, 7)]}')
    food_cells = dict.fromkeys(_read_cell(rules, food, "the food") for food in foods)
    layers = count_hazards(_read_cell(rules, hazard, "the hazard") for hazard in hazards)
    if layers and not rules.max_health:
        raise ValueError("hazards take health, but these rules have no hunger")
    no_snakes = Position(
        rules, {}, tuple(food_cells), tick=0, tick_ms=rules.tick_ms, hazards=layers
    )
    living = {}
    for name, cells in snakes.items():
        body = tuple(_read_cell(rules, cell, f"the snake {quote(name)}") for cell in cells)
        heading = _read_heading(no_snakes, name, body)
        living[name] = FrozenSnake(body, int(heading), health=_read_health(rules, name, health))
    if rules.bodies_collide:
        _check_apart(living)
    position = replace(no_snakes, living=living)
    for name in health:
        position.check_name(name)
    return position


def _read_cell(rules: SnakeRules, cell: object, owner: str) -> Cell:
    match cell:
        case int(x), int(y):
            if 0 <= x < rules.board_width and 0 <= y < rules.board_height:
                return x, y
            size = f"{rules.board_width}x{rules.board_height}"
            raise ValueError(f"{owner} is off the {size} board, at {(x, y)}")
    raise ValueError(f"{owner} has {cell!r:.40} where a cell such as (5, 7) belongs")


def _read_heading(position: Position, name: str, body: tuple[Cell, ...]) -> Heading:
    """Check that a body is in one piece, and return the way from its neck to its head."""
    if not body:
        raise ValueError(f"the snake {quote(name)} has no cells")
    ways: list[Heading] = []
    for index, (ahead, behind) in enumerate(pairwise(body)):
        way = position.heading_between(behind, ahead)
        if way is not None:
            ways.append(way)
        elif set(body[index:]) != {behind}:  # only a tail can be stacked
            raise ValueError(
                f"the snake {quote(name)} cannot go from {ahead} to {behind}: "
                "they are not neighbours"
            )
    if ways:
        return ways[0]
    return HEADING_NAMES.get(position.rules.first_heading, Heading.UP)


def _check_apart(snakes: Mapping[str, FrozenSnake]) -> None:
    owners: dict[Cell, str] = {}
    for name, snake in snakes.items():
        for cell, _ in groupby(snake.body):  # a stacked tail counts once
            if cell in owners:
                raise ValueError(
                    f"the snake {quote(name)} is on {cell}, where {quote(owners[cell])} is already"
                )
            owners[cell] = name


def _read_health(rules: SnakeRules, name: str, health: Mapping[str, int]) -> int:
    if name not in health:
        return rules.max_health
    if not rules.max_health:
        raise ValueError(f"the snake {quote(name)} has health, but these rules have no hunger")
    if type(health[name]) is not int or not 0 < health[name] <= rules.max_health:
        raise ValueError(
            f"the snake {quote(name)} has health {health[name]!r}, not 1 to {rules.max_health}"
        )
    return health[name]
