"""One game between players, from the start to a result.

A Match has the engine, the snakes' names and their scores. It has no clock and no I/O, and a
dead snake does not come back by itself. The same rules, names, seed and moves give the same game.

There are two ways to drive it. `play(players)` runs it to the end, as a tournament does. A caller
with a pace of its own, such as `solo`, the editor or a contest room, calls `step(moves)` for each
tick, with moves from `ask(players)` or from anywhere else. Either way `result()` alone says who
has won and how everyone ranks.
"""

import math
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from ..brains.directions import Direction
from ..brains.game import Game
from ..games.snake.board import HEADING_NAMES, Heading
from ..games.snake.causes import Cause
from ..games.snake.engine import Outcome, SnakeGame
from ..games.snake.position import Position
from ..games.snake.ranking import is_decided, rank_by_survival, ranks_by, score_merit, winner_of
from ..games.snake.rules import SnakeRules
from .player import Moment, Moves, Player, gather_moves
from .result import Choice, Demise, Finish, Result

YOU = "you"  # the name of one's own snake in practice


def player_seed(match_seed: int, place: int) -> int:
    """Return the seed for the luck of the player in one starting place."""
    return match_seed + place


@dataclass
class _Tally:
    food: int = 0
    deaths: list[Demise] = field(default_factory=list)
    last_choice: tuple[Position, Direction | None] | None = None


class Match:
    def __init__(
        self,
        rules: SnakeRules,
        names: Sequence[str],
        seed: int,
        *,
        max_ticks: int = 0,
        move_ms: int = 0,
    ) -> None:
        """Lay out the board. Players are told that they have `move_ms`, or else a tick."""
        self.rules = rules
        self.names = tuple(names)  # a snake's id in the engine is its place here
        self.move_ms = move_ms or rules.tick_ms
        self.tick = 0
        self.over = False
        self.crowns = dict.fromkeys(names, 0)
        self.deaths: dict[str, Cause] = {}  # in the latest tick
        self.crowned: list[str] = []  # in the latest tick
        self.engine = SnakeGame(rules, seed)
        self._id = f"match-{os.urandom(8).hex()}"
        self._max_ticks = max_ticks
        self._ids = {name: id for id, name in enumerate(names)}
        self._tallies = [_Tally() for _ in names]
        self._position: Position | None = None  # made when it is first wanted
        for id in range(len(names)):
            self.engine.enrol(id, None)
        left_out = self.engine.restart()
        self.fits = not left_out  # whether the board had room for everyone
        self._note(Outcome(left_out, [], []))

    @property
    def position(self) -> Position:
        if self._position is None:
            self._position = Position.of_game(
                self.engine,
                self.names,
                self.tick,
                self.move_ms,
                self._seconds_left(),
                self.deaths,
                self.crowns,
            )
        return self._position

    def is_alive(self, name: str) -> bool:
        return self._ids[name] in self.engine.snakes

    def is_over_for(self, name: str) -> bool:
        """Tell whether practice has ended, which it does at one's own death or anyone's win."""
        return self.over or not self.is_alive(name) or self._rests_after_a_win

    def play(
        self, players: Mapping[str, Player], after_step: Callable[[], None] = lambda: None
    ) -> Result:
        """Play to the end. The players have been started, and the caller closes them."""
        while not self.over:
            self.step(self.ask(players))
            after_step()
        self.finish(players)
        return self.result()

    def ask(self, players: Mapping[str, Player]) -> Moves:
        """Return the moves of these players, who all think at once."""
        if self._rests_after_a_win:
            return {}
        return gather_moves(players, self.position, self._id, self.tick)

    def steer(self, name: str, heading: Heading, queued: bool = False) -> None:
        """Turn a snake before the next step. Keys are `queued`, and take a tick each."""
        snake = self.engine.snakes.get(self._ids[name])
        if snake:
            snake.steer(heading, queued, self.rules.can_reverse)

    def step(self, moves: Moves) -> None:
        """Play one tick. A living snake with no move, unless it was steered, goes straight on."""
        for name, move in moves.items():
            id = self._ids[name]
            self._tallies[id].last_choice = (self.position, move)
            if move:
                self.engine.snakes[id].turn(HEADING_NAMES[move], self.rules.can_reverse)
        self.tick += 1
        self._note(self.engine.step(self.rules.tick_ms))
        if self.over and self.rules.last_snake_wins:
            winner = self.result().winner
            self.crowns = {name: 1 if name == winner else 0 for name in self.names}

    def finish(self, players: Mapping[str, Player]) -> None:
        """Tell these players that the game is over."""
        finishes = self.result().finishes
        for name, player in players.items():
            game = Game(self.position, name)
            player.finish(Moment(game, self._id, self.tick, over=True, finish=finishes[name]))

    def result(self) -> Result:
        """Rank the snakes as they stand. Where the last snake wins, a dead one's rank is final."""
        ranks = self._ranks()
        finishes = {name: self._finish_of(name, ranks[id]) for name, id in self._ids.items()}
        winner = winner_of(ranks, len(self.names))
        return Result(finishes, None if winner is None else self.names[winner], self.tick)

    @property
    def _rests_after_a_win(self) -> bool:
        return self.engine.restart_ms is not None

    def _note(self, outcome: Outcome) -> None:
        """Count what the engine has just done."""
        self._position = None
        self.deaths = {}
        self.crowned = []
        for id, cause in outcome.deaths.items():
            self.deaths[self.names[id]] = cause
            self._tallies[id].deaths.append(Demise(self.tick, cause))
        for id in outcome.fed:
            self._tallies[id].food += 1
        for id in outcome.winners:
            name = self.names[id]
            self.crowned.append(name)
            # A new map, since earlier positions hold the old one.
            self.crowns = {**self.crowns, name: self.crowns[name] + 1}
        self.over = self._has_ended()

    def _has_ended(self) -> bool:
        if 0 < self._max_ticks <= self.tick or not self.engine.snakes:
            return True
        return self.rules.last_snake_wins and is_decided(self.engine, len(self.names), self.tick)

    def _seconds_left(self) -> int | None:
        """Return the time left, if this match is played as a timed round."""
        if not self._max_ticks or self.rules.last_snake_wins:
            return None
        return math.ceil((self._max_ticks - self.tick) * self.rules.tick_ms / 1000)

    def _ranks(self) -> dict[int, int]:
        tallies = dict(enumerate(self._tallies))
        if self.rules.last_snake_wins:
            died_at = {id: tally.deaths[-1].tick for id, tally in tallies.items() if tally.deaths}
            return rank_by_survival(self.engine, died_at)
        merits = {}
        for id, tally in tallies.items():
            merits[id] = score_merit(self.crowns[self.names[id]], tally.food, len(tally.deaths))
        return ranks_by(merits)

    def _finish_of(self, name: str, rank: int) -> Finish:
        tally = self._tallies[self._ids[name]]
        deaths = tuple(tally.deaths)
        last_choice = Choice(*tally.last_choice) if tally.last_choice else None
        return Finish(name, rank, self.crowns[name], tally.food, deaths, last_choice)
