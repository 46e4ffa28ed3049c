"""Many games between brains, on every core."""

import random
from collections.abc import Iterator, Mapping
from contextlib import closing
from functools import partial

from ..match.player import Report
from ..mistakes import MistakeError
from ..players.sources import BrainSource
from ..ratings.heats import schedule
from ..storage.replay_folder import ReplayFolder
from .referee import Heat, Played, Referee
from .standings import Standings
from .workers import Job, Workers, count_cores

USUAL_HEAT = 4  # where the last snake wins


def match_seed(tournament_seed: int, number: int) -> int:
    """Return the seed of one match. The first has the tournament's own, as `solo` would."""
    if number == 1:
        return tournament_seed % 2**31
    return random.Random(f"{tournament_seed}/{number}").getrandbits(31)


class Tournament:
    def __init__(
        self,
        referee: Referee,
        seed: int,
        brains: Mapping[str, BrainSource],
        folder: ReplayFolder,
        report: Report,
    ) -> None:
        self.standings = Standings(brains)
        self._seed = seed
        self._referee, self._brains, self._folder, self._report = referee, brains, folder, report

    def run(self, games_each: int, snakes_per_game: int | None) -> Iterator[tuple[int, int]]:
        """Yields how many games have been played, and of how many."""
        rules = self._referee.rules
        if (snakes_per_game or 0) > rules.max_players:
            raise MistakeError(
                f"These rules seat {rules.max_players}, fewer than --snakes-per-game."
            )
        usual = min(USUAL_HEAT, rules.max_players) if rules.last_snake_wins else rules.max_players
        if usual < 2:
            raise MistakeError("These rules have no room for 2 snakes.")
        with closing(Workers(count_cores())) as workers:
            if names := self._check(workers):
                size = min(snakes_per_game or usual, len(names))
                chance = random.Random(self._seed)
                yield from self._play(workers, schedule(names, size, games_each, chance))

    def _check(self, workers: Workers) -> list[str]:
        """Returns those who can play."""
        names = [name for name, brain in self._brains.items() if brain.kind != "house"]
        jobs = [
            Job(partial(self._referee.check, brain=self._brains[name]), frozenset())
            for name in names
        ]
        for number, conduct in workers.run(jobs):
            if conduct:
                self.standings.note_failure(names[number], conduct)
                self._report(
                    f"{names[number]} cannot play, and is ranked last: {next(iter(conduct.faults))}"
                )
        return [name for name, entry in self.standings.by_name.items() if entry.loaded]

    def _play(self, workers: Workers, heats: list[list[str]]) -> Iterator[tuple[int, int]]:
        jobs = []
        for number, names in enumerate(heats, 1):
            brains = {name: self._brains[name] for name in names}
            urls = frozenset(
                brain.place.rstrip("/") for brain in brains.values() if brain.kind == "url"
            )
            jobs.append(
                Job(
                    partial(
                        self._referee.play,
                        heat=Heat(number, match_seed(self._seed, number), brains),
                    ),
                    urls,
                )
            )
        # Counted in order, whichever ends first, so that the report is the same on any machine.
        early: dict[int, Played] = {}
        for number, game in workers.run(jobs):
            early[number] = game
            while game := early.pop(len(self.standings.replays), None):
                self._keep(game)
                self.standings.note_game(game)
            yield len(self.standings.replays) + len(early), len(jobs)

    def _keep(self, game: Played) -> None:
        try:
            self._folder.put(game.id, game.replay)
        except OSError as error:
            self._report(f"{game.id} was not recorded: {error}")
