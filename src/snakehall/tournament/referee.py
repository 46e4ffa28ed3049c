"""Playing one match of a tournament, or trying one brain out before it."""

import hashlib
import random
from contextlib import ExitStack
from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from ..games.snake.rules import SnakeRules
from ..match.match import Match, player_seed
from ..match.player import Conduct, Player
from ..match.result import Result
from ..mistakes import MistakeError
from ..players.house_bot import HouseBot
from ..players.process.trusted import TrustedBrain
from ..players.sources import BrainSource
from ..replays.match_view import RecordedMatch
from ..rooms.effects import ReplayLines
from ..storage.store import pack_replays


class Heat(NamedTuple):
    """A match that is yet to be played."""

    number: int
    seed: int
    brains: dict[str, BrainSource]  # by name, in the order of their starting places

    @property
    def urls(self) -> frozenset[str]:
        """The Battlesnake bots in it, each of which plays one game at a time."""
        brains = self.brains.values()
        return frozenset(brain.place.rstrip("/") for brain in brains if brain.kind == "url")


class Played(NamedTuple):
    id: str
    result: Result
    conducts: dict[str, Conduct]
    replay: bytes


@dataclass(frozen=True)
class Referee:
    rules: SnakeRules
    ticks: int
    move_ms: int
    url_ms: int  # the time for a move of a Battlesnake bot or a program, which is by the clock

    def check(self, brain: BrainSource) -> Conduct | None:
        """Start a brain, and return what went wrong if it cannot play."""
        with self._open(brain, seed=0) as player:
            return None if player.start() else player.conduct

    def play(self, heat: Heat) -> Played:
        names = list(heat.brains)
        match = Match(self.rules, names, heat.seed, max_ticks=self.ticks, move_ms=self.move_ms)
        if not match.fits:
            raise MistakeError(
                f"These rules have no room for {len(names)} snakes: give --snakes-per-game."
            )
        bots = {name for name, brain in heat.brains.items() if brain.kind == "house"}
        recorded = RecordedMatch(match, bots)
        with ExitStack() as stack:
            players = {}
            for place, (name, brain) in enumerate(heat.brains.items()):
                player = self._open(brain, player_seed(heat.seed, place))
                players[name] = stack.enter_context(player)
            for player in players.values():
                player.start()  # one that fails has a fault, and goes straight on
            result = match.play(players, after_step=recorded.refresh)

        # It is named by what is in it, so that no other tournament's game can take its place.
        lines = recorded.take_lines()
        digest = hashlib.sha256(msgspec.json.encode((self.rules, lines))).hexdigest()
        id = f"tournament-{digest[:10]}-{heat.number}"
        replay = ReplayLines(id, recorded.replay(id, "tournament", lines), opens=True)
        (packed,) = pack_replays([replay])
        conducts = {name: player.conduct for name, player in players.items()}
        return Played(id, result, conducts, packed.data)

    def _open(self, brain: BrainSource, seed: int) -> Player:
        match brain.kind:
            case "house":
                return HouseBot(brain.place, random.Random(seed))
            case "url":
                from ..players.battlesnake import Battlesnake  # its HTTP library is slow to import

                return Battlesnake(brain.place, lambda _: self.url_ms)
            case "program":
                from ..programs.player import Program  # slow to import

                return Program(brain, self.rules, self.url_ms)
            case "file" if brain.trusted:
                return TrustedBrain(brain, seed, self.move_ms)
            case "file":
                from ..players.sandbox.player import SandboxedBrain  # --trust can do without

                return SandboxedBrain(brain, seed, self.move_ms)
