"""One game from start to end, with no clock and no room. Nobody respawns."""

import math
from collections import Counter
from collections.abc import Sequence

from ..games.snake.board import Heading
from ..games.snake.causes import Cause
from ..games.snake.engine import Outcome, SnakeGame
from ..games.snake.position import Position
from ..games.snake.ranking import is_decided, ranks_by
from ..games.snake.rules import SnakeRules


class HeadlessGame:
    """A snake's id is its place in `names`."""

    def __init__(
        self, rules: SnakeRules, names: Sequence[str], seed: int, max_ticks: int = 0
    ) -> None:
        self.rules, self.names, self.tick = rules, names, 0
        self.engine = SnakeGame(rules, seed)
        self.crowns, self.food = [0] * len(names), [0] * len(names)
        self.deaths: list[tuple[int, int, Cause]] = []  # tick, id and cause
        self._max_ticks = max_ticks
        for id in range(len(names)):
            self.engine.enrol(id, None)
        self._note(Outcome(self.engine.restart(), [], []))

    @property
    def over(self) -> bool:
        if 0 < self._max_ticks <= self.tick or not self.engine.snakes:
            return True
        return self.rules.last_snake_wins and is_decided(self.engine, len(self.names), self.tick)

    @property
    def winner(self) -> int | None:
        """Who is first. A shared first place is nobody's, and nor is one with no rival."""
        ranks = self.ranks()
        return ranks.index(1) if len(ranks) > 1 and ranks.count(1) == 1 else None

    def is_over_for(self, id: int) -> bool:
        """For practice, which ends with one's own death or anyone's win."""
        return self.over or id not in self.engine.snakes or self.engine.restart_ms is not None

    def turn(self, id: int, heading: Heading) -> None:
        self.engine.snakes[id].turn(heading, self.rules.can_reverse)

    def step(self) -> Outcome:
        self.tick += 1
        self._note(self.engine.step(self.rules.tick_ms))
        if self.rules.last_snake_wins and self.over:
            winner = self.winner
            self.crowns = [int(id == winner) for id in range(len(self.names))]
        return self.outcome

    def position(self, move_ms: int) -> Position:
        names, rules = self.names, self.rules
        deaths = {names[id]: cause for id, cause in self.outcome.deaths.items()}
        timed = self._max_ticks and not rules.last_snake_wins
        left = math.ceil((self._max_ticks - self.tick) * rules.tick_ms / 1000) if timed else None
        crowns = dict(zip(names, self.crowns, strict=True))
        return Position.of_game(self.engine, names, self.tick, move_ms, left, deaths, crowns)

    def ranks(self) -> list[int]:
        """By who died last where that wins, and otherwise as in a timed round."""
        merits: dict[int, tuple[int, ...]]
        if self.rules.last_snake_wins:
            merits = {id: (tick, 0) for tick, id, _ in self.deaths}
            merits |= {id: (self.tick + 1, len(s.body)) for id, s in self.engine.snakes.items()}
        else:
            died = Counter(id for _, id, _ in self.deaths)
            merits = {
                id: (self.crowns[id], self.food[id], -died[id]) for id in range(len(self.names))
            }
        return [rank for _, rank in sorted(ranks_by(merits).items())]

    def _note(self, outcome: Outcome) -> None:
        self.outcome = outcome  # of the latest tick
        for id, cause in outcome.deaths.items():
            self.deaths.append((self.tick, id, cause))
        for id in outcome.fed:
            self.food[id] += 1
        for id in outcome.winners:
            self.crowns[id] += 1
