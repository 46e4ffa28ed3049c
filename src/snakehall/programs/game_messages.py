"""One game of a match, as a contest would tell it to one entrant."""

from collections.abc import Iterator

from msgspec import UNSET

from ..brains.game import unwrap
from ..games.snake.board import Heading
from ..games.snake.hazards import list_hazards
from ..games.snake.position import Position
from ..match.player import Moment
from ..messages import Message
from ..replays.state import Death, SnakeState, State, Status
from ..rooms.snake.messages import GameOver, GameStart
from ..wording.numbering import number_repeats
from .listener import OWN_ID


class GameMessages:
    """A program finds its snake by the name that it joined with, so that is what it is called."""

    def __init__(self, first: Moment, joined_as: str, first_tick: int, move_ms: int) -> None:
        position, own_name = unwrap(first.game)
        assert own_name is not None
        self.id = first.game_id
        self._own_name = own_name
        self._first_tick = first_tick
        self._move_ms = move_ms
        names = [own_name, *(name for name in position.living if name != own_name)]
        self._ids = {name: id for id, name in enumerate(names, OWN_ID)}
        self._shown_names = dict(zip(names, number_repeats([joined_as, *names[1:]]), strict=True))

    def start(self) -> GameStart:
        return GameStart(self.id, tuple(self._shown_names.values()), self._move_ms)

    def tick_of(self, moment: Moment) -> int:
        return self._first_tick + moment.turn

    def tell(self, moment: Moment) -> Iterator[Message]:
        """Yield the deaths that led to a moment, how the game ended if it has, and the state."""
        position, _ = unwrap(moment.game)
        deaths = dict(position.deaths)
        if moment.finish and moment.finish.cause and self._own_name not in position.living:
            deaths[self._own_name] = moment.finish.cause
        for name, cause in deaths.items():
            yield Death(self._shown_names.get(name, name), cause)
        if moment.finish:
            yield GameOver(self.id, moment.finish.rank)
        snakes = [self._snake(position, name) for name in position.living]
        yield State(
            tick=self.tick_of(moment),
            width=position.rules.board_width,
            height=position.rules.board_height,
            foods=position.foods,
            snakes=tuple(sorted(snakes, key=lambda snake: snake.id)),
            status=Status(self._move_ms),
            hazards=list_hazards(position.hazards) if position.rules.shrink_every_ticks else UNSET,
        )

    def _snake(self, position: Position, name: str) -> SnakeState:
        snake = position.living[name]
        # One that was dead when this game was first seen may have been reborn since.
        id = self._ids.setdefault(name, OWN_ID + len(self._ids))
        palette = position.rules.palette
        return SnakeState(
            id=id,
            name=self._shown_names.get(name, name),
            body=snake.body,
            dir=Heading(snake.heading),
            score=snake.score,
            crowns=position.crowns.get(name, 0),
            color=palette[id % len(palette)],
            health=snake.health if position.rules.max_health else UNSET,
        )
