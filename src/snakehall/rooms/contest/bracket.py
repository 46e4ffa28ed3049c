"""The final: a knock-out of duels."""

from collections import Counter
from collections.abc import Container, Iterable
from itertools import pairwise
from typing import Literal

from msgspec import Struct, field

from ...names import name_key
from ...results import Placing, Result

MOST_DRAWS = 3
FEATURED_MATCHES = 4  # a round with no more than this plays one game at a time


class Duel(Struct, eq=False):
    names: list[str | None]
    wins: list[int] = field(default_factory=lambda: [0, 0])
    winner: str | None = None
    draws: int = 0  # of the present game

    @property
    def players(self) -> list[str]:
        return [name for name in self.names if name is not None]


class Bracket(Struct):
    """It is saved as it stands."""

    id: str
    seeds: list[str]  # best first
    best_of: int
    rounds: list[list[Duel]] = []

    def __post_init__(self) -> None:
        if self.rounds:
            return
        order = [0]
        while len(order) < len(self.seeds):  # the best two can meet only at the end
            order = [seed for high in order for seed in (high, 2 * len(order) - 1 - high)]
        names = [self.seeds[seed] if seed < len(self.seeds) else None for seed in order]
        self.rounds = [[Duel(names[n : n + 2]) for n in range(0, len(names), 2)]]
        while (count := len(self.rounds[-1]) // 2) > 0:
            self.rounds.append([Duel([None, None]) for _ in range(count)])
        for duel in self.rounds[0]:
            if len(duel.players) == 1:
                self.decide(duel, duel.players[0])

    @property
    def champion(self) -> str | None:
        return self.rounds[-1][0].winner

    def open_duels(self) -> tuple[list[Duel], bool]:
        """Those that may be played now, and whether that is for everyone to watch."""
        for round in self.rounds:
            if duels := [duel for duel in round if duel.winner is None]:
                return (duels[:1], True) if len(round) <= FEATURED_MATCHES else (duels, False)
        return [], False

    def higher_seed(self, names: Iterable[str]) -> str:
        return min(names, key=self.seeds.index)

    def count_game(self, duel: Duel, winner: str | None) -> None:
        duel.draws += winner is None
        if winner is None and duel.draws < MOST_DRAWS:
            return
        winner, duel.draws = winner or self.higher_seed(duel.players), 0
        duel.wins[side := duel.names.index(winner)] += 1
        if duel.wins[side] > self.best_of // 2:
            self.decide(duel, winner)

    def decide(self, duel: Duel, winner: str) -> None:
        duel.winner = winner
        for round, following in pairwise(self.rounds):
            if duel in round:
                place, side = divmod(round.index(duel), 2)
                following[place].names[side] = winner

    def fate_of(self, name: str) -> Literal["champion", "in", "out", "left out"]:
        if name not in self.seeds:
            return "left out"
        if name == self.champion:
            return "champion"
        duels = (duel for round in self.rounds for duel in round if name in duel.names)
        return "out" if any(duel.winner not in (None, name) for duel in duels) else "in"

    def result(self) -> Result:
        """Those who went out in one round share a rank. A crown is a game won."""
        ranks, won = {self.champion: 1}, Counter[str | None]()
        for round in self.rounds:
            for duel in round:
                won.update(dict(zip(duel.names, duel.wins, strict=True)))
                ranks |= {name: len(round) + 1 for name in duel.players if name != duel.winner}
        placings = (Placing(ranks[name], name, won[name]) for name in self.seeds)
        return Result(self.id, tuple(sorted(placings, key=lambda placing: placing.rank)))

    def as_json(self, hidden: Container[str]) -> dict[str, object]:
        def shown(name: str | None) -> str | None:
            return "(removed)" if name and name_key(name) in hidden else name

        rounds = [
            [
                {"names": [*map(shown, d.names)], "wins": d.wins[:], "winner": shown(d.winner)}
                for d in round
            ]
            for round in self.rounds
        ]
        return {"rounds": rounds, "champion": shown(self.champion), "best_of": self.best_of}
