"""Duels between a new brain and an old one, until it is clear which is better.

They are played in pairs: one seed, with the starting places swapped. So the luck of a board counts
for neither.
"""

import time
from collections.abc import Iterator, Mapping
from functools import partial

from ..mistakes import MistakeError
from ..players.sources import BrainSource
from ..pool.batch import Batch
from ..pool.worker import Job
from ..ratings.sequential import USUAL_GAMES, SequentialTest, Verdict
from .referee import Heat, Played, Referee
from .seeds import Seed
from .standings import Standing


class Comparison:
    def __init__(self, referee: Referee, seed: Seed, brains: Mapping[str, BrainSource]) -> None:
        """`brains` has the new one first."""
        self.new, self.old = (Standing(name) for name in brains)
        self._referee = referee
        self._seed = seed
        self._brains = brains
        self._test = SequentialTest()
        self.printed: dict[str, dict[int, str]] = {}  # by the replay's id, in its kept losses
        self.pace_s = 0.0  # the time that each further game adds

    @property
    def verdict(self) -> Verdict:
        return self._test.verdict

    @property
    def draws(self) -> int:
        return self.new.games - self.new.wins - self.old.wins

    @property
    def points(self) -> float:
        """The new brain's. A win is one point, and a draw is half of one."""
        return self.new.wins + self.draws / 2

    def likely_games(self, most_games: int) -> int:
        """Guess how many it will have played in the end."""
        return min(max(USUAL_GAMES, self.new.games + USUAL_GAMES // 3), most_games)

    def run(self, pool: Batch, most_games: int) -> Iterator[None]:
        """Play whole pairs, and yield after each. They are counted in order, on any machine."""
        self._check_both(pool)
        began = time.monotonic()
        at_once = 1 if any(brain.urls for brain in self._brains.values()) else pool.size
        games = pool.run(self._jobs(most_games // 2))
        for pair in zip(games, games, strict=True):
            self._count(pair)
            # By the time that the first pair ends, so have most of those that began with it.
            self.pace_s = (time.monotonic() - began) / max(self.new.games, at_once)
            yield
            if self.verdict != "undecided":
                return

    def _check_both(self, pool: Batch) -> None:
        failures = self._referee.check_all(self._brains.values(), pool)
        for name, conduct in zip(self._brains, failures, strict=True):
            if conduct:
                raise MistakeError(f"{name} cannot play: {next(iter(conduct.faults))}")

    def _jobs(self, pairs: int) -> Iterator[Job]:
        places = list(self._brains.items())
        for pair in range(1, pairs + 1):
            for number, order in (2 * pair - 1, places), (2 * pair, places[::-1]):
                heat = Heat.of(number, self._seed, str(pair), dict(order))
                yield Job(partial(self._referee.play, heat, listen_to=self.new.name), heat.urls)

    def _count(self, pair: tuple[Played, Played]) -> None:
        points_before = self.points
        for played in pair:
            self.new.note_game(played)
            self.old.note_game(played)
            self.printed[played.id] = played.printed
        self.printed = {loss.replay_id: self.printed[loss.replay_id] for loss in self.new.losses}
        self._test.note_pair((self.points - points_before) / 2)
