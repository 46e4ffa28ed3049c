"""Many matches between brains, on every core."""

import random
from collections.abc import Iterator, Mapping
from functools import partial

from ..match.player import Report
from ..mistakes import MistakeError
from ..players.sources import BrainSource
from ..pool.batch import Batch
from ..pool.worker import Job
from ..ratings.heats import schedule
from ..storage.replay_folder import ReplayFolder
from .referee import Heat, Played, Referee
from .seeds import Seed
from .standings import Standings

USUAL_HEAT = 4  # snakes, where the last one wins


class Tournament:
    def __init__(
        self,
        referee: Referee,
        seed: Seed,
        brains: Mapping[str, BrainSource],
        replays: ReplayFolder,
        report: Report,
    ) -> None:
        self.standings = Standings(brains)
        self._referee = referee
        self._seed = seed
        self._brains = brains
        self._replays = replays
        self._report = report

    def run(
        self, pool: Batch, games_each: int, snakes_per_game: int | None
    ) -> Iterator[tuple[int, int]]:
        """Play, and after each match yield how many have been played and how many there are."""
        heat_size = self._heat_size(snakes_per_game)
        names = self._find_who_can_play(pool)
        if names:
            chance = random.Random(self._seed)
            heats = schedule(names, min(heat_size, len(names)), games_each, chance)
            yield from self._play(pool, heats)

    def _heat_size(self, asked_for: int | None) -> int:
        rules = self._referee.rules
        if asked_for and asked_for > rules.max_players:
            raise MistakeError(
                f"These rules seat {rules.max_players}, fewer than --snakes-per-game."
            )
        if rules.max_players < 2:
            raise MistakeError("These rules have no room for 2 snakes.")
        usual = min(USUAL_HEAT, rules.max_players) if rules.last_snake_wins else rules.max_players
        return asked_for or usual

    def _find_who_can_play(self, pool: Batch) -> list[str]:
        failures = self._referee.check_all(self._brains.values(), pool)
        for name, conduct in zip(self._brains, failures, strict=True):
            if conduct:
                standing = self.standings.by_name[name]
                standing.note_failure(conduct)
                self._report(f"{name} cannot play, and is ranked last: {standing.first_fault}")
        return [name for name, standing in self.standings.by_name.items() if standing.loaded]

    def _play(self, pool: Batch, heats: list[list[str]]) -> Iterator[tuple[int, int]]:
        jobs = (self._job(number, names) for number, names in enumerate(heats, 1))
        for count, played in enumerate(pool.run(jobs), 1):
            self._count(played)
            yield count, len(heats)

    def _job(self, number: int, names: list[str]) -> Job:
        brains = {name: self._brains[name] for name in names}
        heat = Heat.of(number, self._seed, str(number), brains)
        return Job(partial(self._referee.play, heat), heat.urls)

    def _count(self, played: Played) -> None:
        try:
            self._replays.put(played.id, played.replay)
        except OSError as error:
            self._report(f"{played.id} was not recorded: {error}")
        self.standings.note_game(played)
