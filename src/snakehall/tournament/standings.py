"""What a tournament's games add up to, for each entrant."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from ..brains.directions import Direction
from ..games.snake.causes import Cause
from ..games.snake.position import Position
from ..players.process.trusted import Conduct
from ..ratings.model import Rating, rate, told_apart
from .referee import Played

WORST_LOSSES = 3
MOST_FAULTS = 20


class Loss(NamedTuple):
    replay: str
    rank: int
    snakes: int
    cause: Cause | None
    last: Position
    last_move: Direction | None


@dataclass
class Entry:
    name: str
    rank: int = 0
    rating: float = 0
    uncertainty: float = 0
    told_apart: bool = False  # from the next
    games: int = 0
    wins: int = 0  # a shared first place is nobody's
    crowns: int = 0
    food: int = 0
    faults: int = 0  # games in which it had any
    loaded: bool = True
    deaths: Counter[Cause] = field(default_factory=Counter)
    problems: Counter[str] = field(default_factory=Counter)
    slowest_ms: float = 0
    output: str = ""
    losses: list[Loss] = field(default_factory=list)

    def note_conduct(self, conduct: Conduct) -> None:
        self.faults += bool(conduct.faults)
        for text, count in conduct.faults.items():
            if text in self.problems or len(self.problems) < MOST_FAULTS:
                self.problems[text] += count
        self.slowest_ms = max(self.slowest_ms, conduct.slowest_ms)
        self.output = conduct.output or self.output

    def as_json(self) -> dict[str, object]:
        keys = "rank name rating uncertainty told_apart games wins crowns food faults deaths"
        return {key: getattr(self, key) for key in keys.split()} | {
            "first_fault": next(iter(self.problems), None)
        }


class Standings:
    def __init__(self, names: Iterable[str]) -> None:
        self.entries = {name: Entry(name) for name in names}
        self.replays: list[str] = []
        self.turns = 0
        self._games: list[dict[str, int]] = []

    def note_failure(self, name: str, conduct: Conduct) -> None:
        self.entries[name].loaded = False
        self.entries[name].note_conduct(conduct)

    def note_game(self, game: Played) -> None:
        ranks = {finish.placing.name: finish.placing.rank for finish in game.finishes}
        self._games.append(ranks)
        self.replays.append(game.id)
        self.turns += game.turns
        for placing, conduct, causes, last, last_move in game.finishes:
            entry = self.entries[placing.name]
            won = placing.rank == 1 and [*ranks.values()].count(1) == 1 < len(ranks)
            entry.games, entry.wins = entry.games + 1, entry.wins + won
            entry.crowns, entry.food = entry.crowns + placing.crowns, entry.food + placing.food
            entry.deaths.update(causes)
            entry.note_conduct(conduct)
            if placing.rank > 1 or (causes and not won):
                cause = causes[-1] if causes else None
                entry.losses.append(Loss(game.id, placing.rank, len(ranks), cause, last, last_move))
                entry.losses.sort(key=lambda loss: (-loss.rank, loss.last.tick))
                del entry.losses[WORST_LOSSES:]

    def ranked(self) -> list[Entry]:
        """Best first. Those who have not played are last, rated 0, or less if anyone else is."""
        ratings = rate(self._games)
        unplayed = Rating(min([0, *(rating - 1 for rating, _ in ratings.values())]), 0)
        for entry in self.entries.values():
            entry.rating, entry.uncertainty = ratings.get(entry.name, unplayed)
        entries = sorted(self.entries.values(), key=lambda e: (-e.rating, not e.loaded, e.name))
        for place, entry in enumerate(entries):
            tied = place and entry.rating == entries[place - 1].rating
            entry.rank = entries[place - 1].rank if tied else place + 1
        for one, other in pairwise(entries):
            if one.name in ratings and other.name in ratings:
                one.told_apart = told_apart(ratings[one.name], ratings[other.name], len(ratings))
        return entries
