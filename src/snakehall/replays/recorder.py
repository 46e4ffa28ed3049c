"""A headless game, as states and as a replay."""

import hashlib
from collections import Counter
from collections.abc import Container, Sequence

import msgspec
from msgspec import UNSET, Struct

from ..games.snake.rules import SnakeRules
from ..match.match import HeadlessGame
from ..results import Placing, Result
from . import deltas
from .files import VERSION, Header
from .state import LEADERS, Crown, Death, Event, RoundClock, SnakeState, State, Status


class Recording:
    """`note` it after each step."""

    def __init__(
        self,
        game: HeadlessGame,
        bots: Container[str] = (),
        ids: Sequence[int] = (),
        first_tick: int = 0,
        move_ms: int = 0,
    ) -> None:
        """`ids` are those to show the snakes under, in rising order."""
        self._game, self._bots = game, bots
        self._ids, self._first_tick = ids or range(len(game.names)), first_tick
        self._status = Status(move_ms or game.rules.tick_ms)
        self.state = self._look()
        self.events = self._events()
        at_watching_pace = msgspec.structs.replace(self.state, status=Status(game.rules.tick_ms))
        self._lines: list[Struct] = [*self.events, at_watching_pace]

    def note(self) -> None:
        before, self.state, self.events = self.state, self._look(), self._events()
        self._lines += *self.events, deltas.diff(before, self.state)

    def placings(self) -> tuple[Placing, ...]:
        game, died = self._game, Counter(id for _, id, _ in self._game.deaths)
        placings = (
            Placing(rank, name, game.crowns[id], game.food[id], died[id], name in self._bots)
            for id, (name, rank) in enumerate(zip(game.names, game.ranks(), strict=True))
        )
        return tuple(sorted(placings, key=lambda placing: placing.rank))

    def digest(self) -> str:
        """The same only for the same game."""
        return hashlib.sha256(msgspec.json.encode((self._game.rules, self._lines))).hexdigest()[:10]

    def replay(self, id: str, room: str, rules: SnakeRules) -> list[Struct]:
        """Its last state has the podium."""
        *lines, last = self._lines
        placings = self.placings()
        podium = RoundClock(id, "over", 0, placings[:LEADERS], placings[LEADERS:])
        last = msgspec.structs.replace(last, status=Status(rules.tick_ms, round=podium))
        return [Header(VERSION, id, room, rules), *lines, Result(id, placings), last]

    def _look(self) -> State:
        game, engine = self._game, self._game.engine
        palette, names, hungry = game.rules.palette, game.names, game.rules.max_health
        ids = self._ids
        snakes = [
            SnakeState(
                ids[id],
                names[id],
                tuple(snake.body),
                snake.heading,
                id in engine.snakes,
                snake.score,
                game.crowns[id],
                palette[ids[id] % len(palette)],
                None,
                names[id] in self._bots,
                snake.health if hungry else UNSET,
            )
            for id, snake in sorted((engine.snakes | engine.corpses).items())
        ]
        board, foods = engine.board, tuple(engine.food.cells)
        return State(
            self._first_tick + game.tick,
            board.width,
            board.height,
            foods,
            tuple(snakes),
            self._status,
        )

    def _events(self) -> tuple[Event, ...]:
        game, (deaths, _, winners) = self._game, self._game.outcome
        if not (deaths or winners):
            return ()
        return (
            *(Death(game.names[id], cause) for id, cause in deaths.items()),
            *(Crown(game.names[id], game.crowns[id]) for id in winners),
        )
