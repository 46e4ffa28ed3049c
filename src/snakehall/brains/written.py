"""A position that someone has written down, checked."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from ..games.snake.board import HEADING_NAMES, Cell, Heading
from ..games.snake.rules import PRESETS, SnakeRules
from ..quoting import quote
from ..suggestions import suggest
from .position import EngineSnake, Position

Cells = Iterable[Sequence[int]]


def read_rules(
    preset: str, width: int | None, height: int | None, wraps: bool | None
) -> SnakeRules:
    if preset not in PRESETS:
        raise ValueError(f"there are no rules {quote(preset)}. {suggest(str(preset), PRESETS)}")
    rules = PRESETS[preset]
    rules = replace(
        rules,
        board_width=rules.board_width if width is None else width,
        board_height=rules.board_height if height is None else height,
        edges=rules.edges if wraps is None else "wrap" if wraps else "kill",
    )
    if not all(
        type(side) is int and 0 < side <= 4096 for side in (rules.board_width, rules.board_height)
    ):
        raise ValueError("width and height must be whole numbers from 1 to 4096")
    return rules


def read_position(
    rules: SnakeRules, snakes: Mapping[str, Cells], foods: Cells, health: Mapping[str, int]
) -> Position:
    if not isinstance(snakes, Mapping) or not snakes:
        raise ValueError('a position needs a snake, as in {"ana": [(5, 5), (5, 6), (5, 7)]}')
    cells = tuple(dict.fromkeys(_read_cell(rules, food, "the food") for food in foods))
    position = Position(rules, {}, cells, 0, rules.tick_ms)
    owners: dict[Cell, str] = {}
    for name, written in snakes.items():
        body = tuple(_read_cell(rules, cell, f"the snake {quote(name)}") for cell in written)
        heading = _check_body(position, name, body)
        for cell, _ in groupby(body if rules.bodies_collide else ()):
            if cell in owners:
                raise ValueError(
                    f"the snake {quote(name)} is on {cell}, where {quote(owners[cell])} is already"
                )
            owners[cell] = name
        position.living[name] = EngineSnake(body, heading, health=_read_health(rules, name, health))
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


def _check_body(position: Position, name: str, body: tuple[Cell, ...]) -> int:
    """Returns its heading."""
    if not body:
        raise ValueError(f"the snake {quote(name)} has no cells")
    ways = []
    for n, (ahead, cell) in enumerate(pairwise(body)):
        if way := [way for way in range(4) if position.step_from(cell, way) == ahead]:
            ways += way
        elif set(body[n:]) != {cell}:  # only the tail can be stacked
            raise ValueError(
                f"the snake {quote(name)} cannot go from {ahead} to {cell}: they are not neighbours"
            )
    return ways[0] if ways else HEADING_NAMES.get(position.rules.first_heading, Heading.UP)


def _read_health(rules: SnakeRules, name: str, health: Mapping[str, int]) -> int | None:
    if name not in health:
        return rules.max_health or None
    if not rules.max_health:
        raise ValueError(f"the snake {quote(name)} has health, but these rules have no hunger")
    if type(health[name]) is not int or not 0 < health[name] <= rules.max_health:
        raise ValueError(
            f"the snake {quote(name)} has health {health[name]!r}, not 1 to {rules.max_health}"
        )
    return health[name]
