"""What is sent to a brain that runs elsewhere, as bytes.

Only the brain's side unpacks these, and it trusts ours, so they are marshalled, which is quick.
The fields of a position are found by name, so a new one needs no change here.
"""

import dataclasses
import marshal
from operator import attrgetter

from ..games.snake.position import Position
from ..games.snake.rules import SnakeRules
from ..games.snake.snake import FrozenSnake

_FORMAT = 2  # every Python can read it


def _field_names(kind: type) -> list[str]:
    return [field.name for field in dataclasses.fields(kind)]


_rule_names = _field_names(SnakeRules)
_snake_values = attrgetter(*_field_names(FrozenSnake))
_values_after_snakes = attrgetter(*_field_names(Position)[2:])


def pack_viewpoint(rules: SnakeRules, name: str | None, first_tick: int = 0) -> bytes:
    """Encode the rules, the snake's name and the game's first tick. Send this before a position."""
    values = {key: getattr(rules, key) for key in _rule_names}
    return marshal.dumps((values, name, first_tick), _FORMAT)


def unpack_viewpoint(data: bytes) -> tuple[SnakeRules, str | None, int]:
    rules, name, first_tick = marshal.loads(data)
    return SnakeRules(**rules), name, first_tick


def pack_position(position: Position) -> bytes:
    """Encode all of a position but its rules."""
    snakes = {name: _snake_values(snake) for name, snake in position.living.items()}
    return marshal.dumps((snakes, _values_after_snakes(position)), _FORMAT)


def unpack_position(data: bytes, rules: SnakeRules) -> Position:
    snakes, values = marshal.loads(data)
    living = {name: FrozenSnake(*snake) for name, snake in snakes.items()}
    return Position(rules, living, *values)
