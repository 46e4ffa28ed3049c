"""One game of a match, as a contest would tell it to one entrant."""

from collections.abc import Iterator

from msgspec.structs import replace

from ..brains.game import unwrap
from ..games.snake.position import Position
from ..match.player import Moment
from ..messages import Message
from ..replays.state import Death, State, Status, state_of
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
        names = tuple(self._shown_names.values())
        return GameStart(self.id, names, self._move_ms, self._first_tick)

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
        yield self._state(position, self.tick_of(moment))

    def _state(self, position: Position, tick: int) -> State:
        # One that was dead when this game was first seen may have been reborn since.
        for name in position.living:
            self._ids.setdefault(name, OWN_ID + len(self._ids))
        state = state_of(position, self._ids)
        snakes = tuple(
            replace(snake, name=self._shown_names.get(snake.name, snake.name))
            for snake in state.snakes
        )
        return replace(state, tick=tick, snakes=snakes, status=Status(self._move_ms))
