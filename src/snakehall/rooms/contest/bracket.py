"""The final's bracket: a knock-out of duels, each the best of a few games."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import Literal

from msgspec import Struct, field

from ...games.snake.ranking import ranks_by
from ...results import Placing, Result

MOST_DRAWS = 3  # after this many in a row, the game is given to the higher seed
FEATURED_DUELS = 4  # a round with no more than this plays one game at a time
_STAGES = {1: "Final", 2: "Semi-final", 4: "Quarter-final"}  # by the number of duels


class Duel(Struct, eq=False):
    names: list[str | None]  # None is a bye, or a winner who is not known yet
    wins: list[int] = field(default_factory=lambda: [0, 0])
    winner: str | None = None
    draws: int = 0  # of the present game
    given: list[int] = field(default_factory=lambda: [0, 0])  # games that nobody could win
    forfeit: bool = False

    @property
    def games(self) -> int:
        return sum(self.wins) + sum(self.given)

    @property
    def finalists(self) -> list[str]:
        return [name for name in self.names if name is not None]


class Bracket(Struct):
    """A bracket is saved as it stands. A new one lays its rounds out from its seeds."""

    id: str
    seeds: list[str]  # best first
    best_of: int
    rounds: list[list[Duel]] = []
    withdrawn: list[str] = []  # those whom the host has taken out; their names may be anyone's now

    def __post_init__(self) -> None:
        if self.rounds:
            return
        self.rounds = _lay_out_rounds(self.seeds)
        for duel in self.rounds[0]:
            has_bye = len(duel.finalists) == 1
            if has_bye:
                self.decide(duel, duel.finalists[0])

    @property
    def champion(self) -> str | None:
        return self.rounds[-1][0].winner

    @property
    def is_featured(self) -> bool:
        """Tell whether the present round is played one game at a time, for everyone to watch."""
        return 0 < len(self._present_round()) <= FEATURED_DUELS

    def open_duels(self) -> list[Duel]:
        """Return the duels that may be played now."""
        undecided = [duel for duel in self._present_round() if duel.winner is None]
        return undecided[:1] if self.is_featured else undecided

    def higher_seed(self, names: Iterable[str]) -> str:
        return min(names, key=self.seeds.index)

    def title_of_next_game(self, duel: Duel) -> str:
        duels = next(len(round) for round in self.rounds if duel in round)
        stage = _STAGES.get(duels, f"Last {2 * duels}")
        attempt = f", try {duel.draws + 1}" if duel.draws else ""
        return f"{stage}, game {duel.games + 1}{attempt}"

    def count_draw(self, duel: Duel) -> None:
        duel.draws += 1
        if duel.draws >= MOST_DRAWS:
            self._score(duel, self.higher_seed(duel.finalists), duel.given)

    def count_win(self, duel: Duel, winner: str) -> None:
        self._score(duel, winner, duel.wins)

    def decide(self, duel: Duel, winner: str) -> None:
        """End a duel, and send its winner on to the next round."""
        duel.winner = winner
        for round, next_round in pairwise(self.rounds):
            if duel in round:
                place, side = divmod(round.index(duel), 2)
                next_round[place].names[side] = winner

    def rename(self, old: str, new: str) -> None:
        self.seeds[self.seeds.index(old)] = new
        for round in self.rounds:
            for duel in round:
                duel.names = [new if name == old else name for name in duel.names]
                if duel.winner == old:
                    duel.winner = new

    def fate_of(self, name: str) -> Literal["champion", "in", "out", "left out"]:
        if name not in self.seeds or name in self.withdrawn:
            return "left out"
        if name == self.champion:
            return "champion"
        for round in self.rounds:
            for duel in round:
                if name in duel.names and duel.winner not in (None, name):
                    return "out"
        return "in"

    @property
    def has_begun(self) -> bool:
        """Tell whether anything has been decided, besides byes."""
        return any(duel.games or duel.forfeit for round in self.rounds for duel in round)

    def result(self) -> Result:
        """Rank the finalists by the round in which they went out. A crown is a game won.

        If the final was cut short, all who were still in it share the first place. Whoever was
        withdrawn comes last.
        """
        rounds_survived = dict.fromkeys(self.seeds, len(self.rounds))
        games_won = Counter[str | None]()
        for number, round in enumerate(self.rounds):
            for duel in round:
                for name, wins in zip(duel.names, duel.wins, strict=True):
                    games_won[name] += wins
                    if name and duel.winner not in (None, name):
                        rounds_survived[name] = number
        rounds_survived |= dict.fromkeys(self.withdrawn, -1)
        ranks = ranks_by({name: (rounds,) for name, rounds in rounds_survived.items()})
        placings = [Placing(rank, name, crowns=games_won[name]) for name, rank in ranks.items()]
        return Result(self.id, tuple(placings))

    def _score(self, duel: Duel, name: str, tally: list[int]) -> None:
        duel.draws = 0
        side = duel.names.index(name)
        tally[side] += 1
        if duel.wins[side] + duel.given[side] > self.best_of // 2:
            self.decide(duel, name)

    def _present_round(self) -> list[Duel]:
        """Return the first round with an undecided duel, or nothing once there is a champion."""
        for round in self.rounds:
            if any(duel.winner is None for duel in round):
                return round
        return []


def _lay_out_rounds(seeds: list[str]) -> list[list[Duel]]:
    """Return the first round's duels, followed by empty ones for each later round."""
    names = [seeds[seed] if seed < len(seeds) else None for seed in _order_seeds(len(seeds))]
    first_round = [Duel(names[place : place + 2]) for place in range(0, len(names), 2)]
    rounds = [first_round]
    duels = len(first_round) // 2
    while duels:
        rounds.append([Duel([None, None]) for _ in range(duels)])
        duels //= 2
    return rounds


def _order_seeds(count: int) -> list[int]:
    """Order seeds down a bracket so that the best meet last: 0 7 3 4 1 6 2 5 for up to eight."""
    order = [0]
    while len(order) < count:
        worst = 2 * len(order) - 1
        doubled = []
        for seed in order:
            doubled += [seed, worst - seed]
        order = doubled
    return order
