"""From a state to the position that brains see."""

from collections.abc import Iterable

from ..games.snake.position import Position
from ..games.snake.rules import SnakeRules
from ..games.snake.snake import FrozenSnake
from .state import Death, State


def position_of(state: State, rules: SnakeRules, deaths: Iterable[Death] = ()) -> Position:
    """A state as brains see it."""
    living = {
        s.name: FrozenSnake(s.body, int(s.dir), s.score, s.health or 0)
        for s in state.snakes
        if s.alive
    }
    clock = state.status.round
    seconds_left = clock.seconds_left if clock and clock.phase == "playing" else None
    causes = {death.name: death.cause for death in deaths}
    crowns = {snake.name: snake.crowns for snake in state.snakes}
    return Position(
        rules, living, state.foods, state.tick, state.status.tick_ms, seconds_left, causes, crowns
    )
