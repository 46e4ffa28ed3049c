"""What a tournament's matches add up to, for each entrant."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from ..games.snake.causes import Cause
from ..games.snake.ranking import ranks_by
from ..match.player import Conduct
from ..match.result import Choice
from ..ratings.model import Rating, rate, told_apart
from .referee import Played

WORST_LOSSES = 3
_JSON_KEYS = (
    "rank",
    "name",
    "rating",
    "uncertainty",
    "told_apart",
    "games",
    "wins",
    "crowns",
    "food",
    "faults",
    "deaths",
    "first_fault",
)


class Loss(NamedTuple):
    """A match that an entrant lost, or drew by dying."""

    replay_id: str
    replay: bytes
    rank: int
    rivals: list[str]
    ticks: int
    cause: Cause | None  # there is none if its snake was alive at the end
    last_choice: Choice


@dataclass
class Standing:
    """How one entrant has done so far."""

    name: str
    loaded: bool = True
    games: int = 0
    wins: int = 0
    crowns: int = 0
    food: int = 0
    faults: int = 0  # the games in which it had any
    deaths: Counter[Cause] = field(default_factory=Counter)
    conduct: Conduct = field(default_factory=Conduct)  # over all its games
    losses: list[Loss] = field(default_factory=list)  # the worst, worst first
    # These are set when the standings are ranked.
    rank: int = 0
    rating: float = 0
    uncertainty: float = 0
    told_apart: bool = False  # from the next entrant

    @property
    def first_fault(self) -> str | None:
        return next(iter(self.conduct.faults), None)

    @property
    def never_steers(self) -> bool:
        return self.conduct.answers > 0 and self.conduct.steers == 0

    def note_game(self, game: Played, rivals: list[str] | None = None) -> None:
        """`rivals` are their real names, if they played under others."""
        finish = game.result.finishes[self.name]
        won = game.result.winner == self.name
        self.games += 1
        if won:
            self.wins += 1
        self.crowns += finish.crowns
        self.food += finish.food
        self.deaths.update(death.cause for death in finish.deaths)
        self.note_conduct(game.conducts[self.name])
        lost = finish.rank > 1 or (finish.cause is not None and not won)
        if lost and finish.last_choice:
            rivals = rivals or [name for name in game.result.finishes if name != self.name]
            # Where a win gives everyone a new snake, it may have died and then played on.
            last_tick = finish.last_choice.position.tick
            died_at_the_end = any(death.tick > last_tick for death in finish.deaths)
            loss = Loss(
                replay_id=game.id,
                replay=game.replay,
                rank=finish.rank,
                rivals=rivals,
                ticks=game.result.ticks,
                cause=finish.cause if died_at_the_end else None,
                last_choice=finish.last_choice,
            )
            self._note_loss(loss)

    def note_failure(self, conduct: Conduct) -> None:
        """Note that it could not be started, and so plays no match."""
        self.loaded = False
        self.note_conduct(conduct)

    def note_conduct(self, conduct: Conduct) -> None:
        if conduct.faults:
            self.faults += 1
        for text, times in conduct.faults.items():
            self.conduct.note_fault(text, times)
        self.conduct.note_time(conduct.slowest_ms)
        self.conduct.answers += conduct.answers
        self.conduct.steers += conduct.steers
        if conduct.output:
            self.conduct.output = conduct.output

    def as_json(self) -> dict[str, object]:
        return {key: getattr(self, key) for key in _JSON_KEYS}

    def _note_loss(self, loss: Loss) -> None:
        """Keep the worst: those with the lowest place, and of them the shortest."""
        self.losses.append(loss)
        self.losses.sort(key=lambda loss: (-loss.rank, loss.last_choice.position.tick))
        del self.losses[WORST_LOSSES:]


class Standings:
    def __init__(self, names: Iterable[str]) -> None:
        self.by_name = {name: Standing(name) for name in names}
        self.replays: list[str] = []
        self.turns = 0
        self._ranks: list[dict[str, int]] = []  # in each match

    def note_game(self, game: Played) -> None:
        self._ranks.append(game.result.ranks)
        self.replays.append(game.id)
        self.turns += game.result.ticks
        for name in game.result.finishes:
            self.by_name[name].note_game(game)

    def ranked(self) -> list[Standing]:
        """Rate everyone, and list the best first. Those who have not played are last."""
        ratings = rate(self._ranks)
        lowest = min((rating.rating for rating in ratings.values()), default=1)
        unplayed = Rating(min(0, lowest - 1), uncertainty=0)
        for standing in self.by_name.values():
            standing.rating, standing.uncertainty = ratings.get(standing.name, unplayed)

        ranks = ranks_by({name: (each.rating,) for name, each in self.by_name.items()})
        for name, rank in ranks.items():
            self.by_name[name].rank = rank
        best_first = sorted(
            self.by_name.values(), key=lambda each: (each.rank, not each.loaded, each.name)
        )
        for one, other in pairwise(best_first):
            if one.name in ratings and other.name in ratings:
                one.told_apart = told_apart(ratings[one.name], ratings[other.name], len(ratings))
        return best_first
