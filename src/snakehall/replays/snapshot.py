"""The two conversions of a state: from the engine, and to the position that a brain sees.

Every room, match and replay goes through these, and so does the editor. The editor runs in a
browser, with only the standard library, so this file does not import the types of a state. Its
caller passes a `Form` that makes them.
"""

from collections.abc import Container, Mapping, Sequence
from typing import TYPE_CHECKING, Generic, Protocol

from ..games.snake.causes import Cause
from ..games.snake.engine import SnakeGame
from ..games.snake.hazards import count_hazards, list_hazards
from ..games.snake.position import Position
from ..games.snake.rules import SnakeRules
from ..games.snake.snake import FrozenSnake
from ..match.match import Match
from .form import Form, StateT

if TYPE_CHECKING:
    from .state import State


class Owner(Protocol):
    """Whoever a snake belongs to, such as a seat in a room."""

    id: int
    name: str
    crowns: int
    country: str | None


def snapshot(
    form: Form[StateT],
    game: SnakeGame,
    owners: Mapping[int, Owner],
    bots: Container[int],
    tick: int,
    status: object,
) -> StateT:
    """Describe what the engine has now. `owners` and `bots` go by the engine's ids."""
    palette = game.rules.palette
    drawn = game.snakes | game.corpses
    snakes = []
    for id in sorted(drawn):
        snake = drawn[id]
        owner = owners[id]
        snakes.append(
            form.snake(
                id=owner.id,
                name=owner.name,
                body=tuple(snake.body),
                dir=snake.heading,
                alive=id in game.snakes,
                score=snake.score,
                crowns=owner.crowns,
                color=palette[owner.id % len(palette)],
                country=owner.country,
                bot=id in bots,
                health=snake.health if game.rules.max_health else form.absent,
            )
        )
    return form.state(
        tick=tick,
        width=game.board.width,
        height=game.board.height,
        foods=tuple(game.food.cells),
        snakes=tuple(snakes),
        status=status,
        hazards=list_hazards(game.hazards.layers) if game.rules.shrink_every_ticks else form.absent,
    )


class _MatchOwner:
    country: str | None = None

    def __init__(self, id: int, name: str) -> None:
        self.id = id
        self.name = name
        self.crowns = 0


class MatchSnapshots(Generic[StateT]):
    """Takes snapshots of one match."""

    def __init__(
        self, form: Form[StateT], match: Match, bots: Container[str], ids: Sequence[int] = ()
    ) -> None:
        """`ids` are those to show the snakes under, in rising order. By default they are 0 up."""
        self._form = form
        self._match = match
        self._owners: dict[int, Owner] = {}
        for place, name in enumerate(match.names):
            self._owners[place] = _MatchOwner(ids[place] if ids else place, name)
        self._bots = {place for place, name in enumerate(match.names) if name in bots}

    def take(self, tick: int, status: object) -> StateT:
        for owner in self._owners.values():
            owner.crowns = self._match.crowns[owner.name]
        return snapshot(self._form, self._match.engine, self._owners, self._bots, tick, status)


def position_of(
    state: "State", rules: SnakeRules, deaths: Mapping[str, Cause], first_tick: int = 0
) -> Position:
    """Return a state as brains see it. `deaths` are those that were announced before it.

    A state's tick only grows, and a brain's counts from the `first_tick` of its game.
    """
    living = {}
    crowns = {}
    for snake in state.snakes:
        if snake.alive:
            health = snake.health or 0
            living[snake.name] = FrozenSnake(snake.body, int(snake.dir), snake.score, health)
            crowns[snake.name] = snake.crowns
    clock = state.status.round
    return Position(
        rules=rules,
        living=living,
        foods=state.foods,
        tick=state.tick - first_tick,
        tick_ms=state.status.tick_ms,
        seconds_left=clock.seconds_left if clock and clock.phase == "playing" else None,
        deaths=deaths,
        crowns=crowns,
        hazards=count_hazards(state.hazards) if state.hazards else {},
    )
