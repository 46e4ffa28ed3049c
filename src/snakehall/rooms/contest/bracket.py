"""The final's bracket: a knock-out of duels, each the best of a few games, between members."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import Literal

from msgspec import Struct, field

from ...games.snake.ranking import ranks_by
from ...results import Placing, Result
from ..roster import Roster

MOST_DRAWS = 3  # after this many in a row, the game is given to the higher seed
FEATURED_DUELS = 4  # a round with no more than this plays one game at a time
_STAGES = {1: "Final", 2: "Semi-final", 4: "Quarter-final"}  # by the number of duels


class Duel(Struct, eq=False):
    sides: list[str | None]  # None is a bye, or a winner who is not known yet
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
        return [member for member in self.sides if member is not None]


class Bracket(Struct):
    """A bracket is saved as it stands. A new one lays its rounds out from its seeds."""

    id: str
    seeds: list[str]  # best first
    best_of: int
    rounds: list[list[Duel]] = []
    withdrawn: list[str] = []  # those whom the host has taken out
    departed: dict[str, str] = {}  # the last name of each who has left the room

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

    def higher_seed(self, members: Iterable[str]) -> str:
        return min(members, key=self.seeds.index)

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
                next_round[place].sides[side] = winner

    def note_departure(self, member: str, roster: Roster) -> None:
        """Keep the last name of a member who leaves the room. If she is still in, she forfeits."""
        if member not in self.seeds:
            return
        self.departed[member] = self.name_of(member, roster)
        if self.fate_of(member) == "in":
            self.withdrawn.append(member)

    def name_of(self, member: str, roster: Roster) -> str:
        return self.departed.get(member) or roster.name_of(member)

    def fate_of(self, member: str) -> Literal["champion", "in", "out", "left out"]:
        if member not in self.seeds or member in self.withdrawn:
            return "left out"
        if member == self.champion:
            return "champion"
        for round in self.rounds:
            for duel in round:
                if member in duel.sides and duel.winner not in (None, member):
                    return "out"
        return "in"

    @property
    def has_begun(self) -> bool:
        """Tell whether anything has been decided, besides byes."""
        return any(duel.games or duel.forfeit for round in self.rounds for duel in round)

    def result(self, roster: Roster) -> tuple[Result, list[str]]:
        """Rank the finalists by the round in which they went out. A crown is a game won.

        If the final was cut short, all who were still in it share the first place. Whoever was
        withdrawn comes last. The list says whose each placing is.
        """
        rounds_survived = dict.fromkeys(self.seeds, len(self.rounds))
        games_won = Counter[str | None]()
        for number, round in enumerate(self.rounds):
            for duel in round:
                for member, wins in zip(duel.sides, duel.wins, strict=True):
                    games_won[member] += wins
                    if member and duel.winner not in (None, member):
                        rounds_survived[member] = number
        rounds_survived |= dict.fromkeys(self.withdrawn, -1)
        ranks = ranks_by({member: (rounds,) for member, rounds in rounds_survived.items()})
        placings = [
            Placing(rank, self.name_of(member, roster), crowns=games_won[member])
            for member, rank in ranks.items()
        ]
        return Result(self.id, tuple(placings)), list(ranks)

    def _score(self, duel: Duel, member: str, tally: list[int]) -> None:
        duel.draws = 0
        side = duel.sides.index(member)
        tally[side] += 1
        if duel.wins[side] + duel.given[side] > self.best_of // 2:
            self.decide(duel, member)

    def _present_round(self) -> list[Duel]:
        """Return the first round with an undecided duel, or nothing once there is a champion."""
        for round in self.rounds:
            if any(duel.winner is None for duel in round):
                return round
        return []


def _lay_out_rounds(seeds: list[str]) -> list[list[Duel]]:
    """Return the first round's duels, followed by empty ones for each later round."""
    sides = [seeds[seed] if seed < len(seeds) else None for seed in _order_seeds(len(seeds))]
    first_round = [Duel(sides[place : place + 2]) for place in range(0, len(sides), 2)]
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
