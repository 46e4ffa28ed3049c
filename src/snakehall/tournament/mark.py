"""What one brain's duels add up to."""

import math
import statistics
from collections import Counter
from dataclasses import dataclass, field

from ..match.match import YOU
from ..match.player import Conduct
from .referee import Played
from .standings import Standing

WIN = 1.0
DRAW = 0.5


@dataclass
class Mark:
    """One brain's result, whoever has handed it in.

    A brain could spell out a whole game in what it prints or raises. So both are kept from one game
    only, its `sample`: the first with a fault, or else the first in which it printed.
    """

    standing: Standing = field(default_factory=lambda: Standing(YOU))
    points: dict[str, list[float]] = field(default_factory=dict)  # of each game, by opponent
    late_games: int = 0  # those that it did not win, and in which a move was late
    sample: Conduct = field(default_factory=Conduct)

    @property
    def mark(self) -> float | None:
        """The share of all the points, from 0 to 100, or None if nothing was played."""
        every_game = [points for games in self.points.values() for points in games]
        return _percent(every_game) if every_game else None

    @property
    def scores(self) -> dict[str, float]:
        return {opponent: _percent(games) for opponent, games in self.points.items()}

    @property
    def uncertainty(self) -> float | None:
        """The mark's standard error, which is how far it would typically move on other seeds."""
        if not self.points:
            return None
        variance = 0.0
        for games in self.points.values():
            # With half a game's doubt added, since a clean record has shown no variation.
            variance += len(games) * statistics.pvariance(games) + DRAW**2
        return round(100 * math.sqrt(variance) / self.standing.games, 1)

    def note_game(self, opponent: str, played: Played) -> None:
        self.standing.note_game(played, rivals=[opponent])
        points = {YOU: WIN, None: DRAW}.get(played.result.winner, 0.0)
        self.points.setdefault(opponent, []).append(points)

        conduct = played.conducts[YOU]
        if conduct.was_late and points < WIN:
            self.late_games += 1
        if _interest(conduct) > _interest(self.sample):
            self.sample = conduct
        self.standing.conduct.faults = Counter(self.sample.faults)
        self.standing.conduct.output = self.sample.output


def _interest(conduct: Conduct) -> int:
    if conduct.faults:
        return 2
    return 1 if conduct.output else 0


def _percent(points: list[float]) -> float:
    return round(100 * statistics.fmean(points), 1)
