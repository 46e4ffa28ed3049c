"""Playing one match of a tournament, or trying one brain out before it."""

import hashlib
import math
import time
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import msgspec

from ..games.snake.rules import SnakeRules
from ..match.match import Match, player_seed
from ..match.player import Conduct, Player
from ..match.result import Result
from ..mistakes import MistakeError
from ..players.limits import GaveUpError
from ..players.sources import BrainSource, HouseSource, Terms
from ..pool.batch import Batch
from ..pool.worker import Job
from ..replays.files import pack
from ..replays.match_view import RecordedMatch
from .seeds import Seed, game_seed, luck


class Heat(NamedTuple):
    """A match that is yet to be played."""

    number: int
    seed: int
    brains: dict[str, BrainSource]  # by name, in the order of their starting places
    lucks: tuple[int, ...]  # in the same order

    @classmethod
    def of(cls, number: int, event: Seed, game: str, brains: dict[str, BrainSource]) -> "Heat":
        """Two heats that an event calls the same `game` have the same board and the same luck."""
        lucks = tuple(luck(event, game, place) for place in range(len(brains)))
        return cls(number, game_seed(event, game), brains, lucks)

    @property
    def urls(self) -> frozenset[str]:
        """The Battlesnake bots in it, each of which plays one game at a time."""
        return frozenset(url for brain in self.brains.values() for url in brain.urls)


class Played(NamedTuple):
    id: str
    result: Result
    conducts: dict[str, Conduct]
    replay: bytes
    printed: dict[int, str]  # by tick, from the brain that was listened to


@dataclass(frozen=True)
class Referee:
    rules: SnakeRules
    ticks: int
    move_ms: int
    url_ms: int  # the time for a move of a Battlesnake bot or a program, which is by the clock

    def check(self, brain: BrainSource) -> Conduct | None:
        """Start a brain, and return what went wrong if it cannot play."""
        with self._open(brain, 0, 0) as player:
            return None if player.start() else player.conduct

    def check_all(self, brains: Iterable[BrainSource], pool: Batch) -> list[Conduct | None]:
        return list(pool.run(Job(partial(self.check, brain), brain.urls) for brain in brains))

    def play(self, heat: Heat, most_s: float = math.inf, listen_to: str = "") -> Played:
        """Raise GaveUpError if the game has not ended within `most_s`."""
        names = list(heat.brains)
        match = Match(self.rules, names, heat.seed, max_ticks=self.ticks, move_ms=self.move_ms)
        if not match.fits:
            raise MistakeError(
                f"These rules have no room for {len(names)} snakes: give --snakes-per-game."
            )
        bots = {name for name, brain in heat.brains.items() if isinstance(brain, HouseSource)}
        recorded = RecordedMatch(match, bots)
        deadline = time.monotonic() + most_s
        players: dict[str, Player] = {}
        printed = {}

        def after_step() -> None:
            recorded.refresh()
            if listen_to and (text := players[listen_to].conduct.take_output()):
                printed[match.tick - 1] = text
            if time.monotonic() > deadline and not match.over:
                raise GaveUpError

        with ExitStack() as stack:
            for place, (name, brain) in enumerate(heat.brains.items()):
                player = self._open(brain, player_seed(heat.seed, place), heat.lucks[place])
                players[name] = stack.enter_context(player)
            for player in players.values():
                player.start()  # one that fails has a fault, and goes straight on
            result = match.play(players, after_step)

        # It is named by what is in it, so that no other tournament's game can take its place.
        lines = recorded.take_lines()
        digest = hashlib.sha256(msgspec.json.encode((self.rules, lines))).hexdigest()
        id = f"tournament-{digest[:10]}-{heat.number}"
        replay = pack(recorded.replay(id, "tournament", lines))
        conducts = {name: player.conduct for name, player in players.items()}
        return Played(id, result, conducts, replay, printed)

    def _open(self, brain: BrainSource, house_seed: int, luck: int) -> Player:
        return brain.open(Terms(self.rules, self.move_ms, self.url_ms, house_seed, luck))
