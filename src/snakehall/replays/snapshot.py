"""From a state to the position that brains see."""

from collections.abc import Iterable

from ..brains.position import EngineSnake, Position
from ..games.snake.rules import SnakeRules
from .state import Death, State


def position_of(state: State, rules: SnakeRules, deaths: Iterable[Death] = ()) -> Position:
    """A state as brains see it."""
    living = {
        s.name: EngineSnake(s.body, int(s.dir), s.score, s.crowns, s.health or None)
        for s in state.snakes
        if s.alive
    }
    clock = state.status.round
    seconds_left = clock.seconds_left if clock and clock.phase == "playing" else None
    causes = {death.name: death.cause for death in deaths}
    return Position(
        rules, living, state.foods, state.tick, state.status.tick_ms, seconds_left, causes
    )
