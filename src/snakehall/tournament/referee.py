"""Playing one game of a tournament, or trying one brain out before it."""

import random
import secrets
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import NamedTuple

from ..brains.directions import Direction
from ..brains.game import Game
from ..games.snake.board import HEADING_NAMES
from ..games.snake.causes import Cause
from ..games.snake.position import Position
from ..games.snake.rules import SnakeRules
from ..match.match import HeadlessGame
from ..match.player import Moment, Player
from ..mistakes import MistakeError
from ..players.battlesnake import Battlesnake
from ..players.house_bot import HousePlayer
from ..players.process.launcher import Launcher
from ..players.process.trusted import Conduct, Contestant
from ..players.sources import BrainSource
from ..replays.recorder import Recording
from ..results import Placing
from ..rooms.effects import ReplayLines
from ..storage.store import pack_replays


class Finish(NamedTuple):
    """How one entrant's game went."""

    placing: Placing
    conduct: Conduct
    causes: list[Cause]
    last: Position  # the last in which it was alive
    last_move: Direction | None


class Played(NamedTuple):
    id: str
    finishes: list[Finish]
    turns: int
    replay: bytes


class Heat(NamedTuple):
    number: int
    brains: dict[str, BrainSource]  # by name, in the order of their places


@dataclass(frozen=True)
class Referee:
    rules: SnakeRules
    seed: int
    ticks: int
    move_ms: int

    def check(self, launcher: Launcher, brain: BrainSource) -> Conduct | None:
        """What went wrong, if it cannot play."""
        conduct = Conduct()
        with ExitStack() as stack:
            player = self._open(brain, launcher, self.seed, conduct, stack)
            return None if self._is_ready(player, conduct) else conduct

    def play(self, launcher: Launcher, heat: Heat) -> Played:
        chance = random.Random(f"{self.seed}/{heat.number}")
        game = HeadlessGame(self.rules, list(heat.brains), chance.getrandbits(63), self.ticks)
        if game.deaths:
            raise MistakeError(
                f"These rules have no room for {len(heat.brains)} snakes: give --snakes-per-game."
            )
        recording = Recording(
            game, {n for n, brain in heat.brains.items() if brain.kind == "house"}
        )
        conducts = [Conduct() for _ in heat.brains]
        with ExitStack() as stack:
            players = [
                self._open(brain, launcher, chance.getrandbits(32), conduct, stack)
                for brain, conduct in zip(heat.brains.values(), conducts, strict=True)
            ]
            for player, conduct in zip(players, conducts, strict=True):
                self._is_ready(player, conduct)
            lasts = self._run(game, recording, players, conducts)
        # Named by what is in it, so that no other tournament's game can take its place.
        id = f"tournament-{recording.digest()}-{heat.number}"
        (piece,) = pack_replays(
            [ReplayLines(id, recording.replay(id, "tournament", self.rules), True)]
        )
        placings = {placing.name: placing for placing in recording.placings()}
        finishes = [
            Finish(
                placings[name], conducts[n], [c for _, id, c in game.deaths if id == n], *lasts[n]
            )
            for n, name in enumerate(game.names)
        ]
        return Played(id, finishes, game.tick, piece.data)

    def _run(
        self,
        game: HeadlessGame,
        recording: Recording,
        players: list[Player],
        conducts: list[Conduct],
    ) -> dict[int, tuple[Position, Direction | None]]:
        id, lasts = f"tournament-{secrets.token_hex(8)}", {}
        # A URL is timed by the clock, so it is asked first and heard first.
        order = sorted(range(len(players)), key=lambda n: not isinstance(players[n], Battlesnake))
        while not game.over:
            position = game.position(self.move_ms)
            living = [n for n in order if n in game.engine.snakes]
            if game.engine.restart_ms is not None:
                living = []  # nothing moves
            for n in living:
                players[n].ask(Moment(Game(position, game.names[n]), id, game.tick))
            for n in living:
                lasts[n] = position, (way := players[n].answer())
                if way:
                    game.turn(n, HEADING_NAMES[way])
            game.step()
            recording.note()
        position = game.position(self.move_ms)
        for name, player, conduct in zip(game.names, players, conducts, strict=True):
            player.finish(Moment(Game(position, name), id, game.tick, over=True))
            if isinstance(player, Battlesnake):
                conduct.slowest_ms = player.slowest_ms
        return lasts

    def _open(
        self, brain: BrainSource, launcher: Launcher, seed: int, conduct: Conduct, stack: ExitStack
    ) -> Player:
        if brain.kind == "house":
            return HousePlayer(brain.place, seed)
        if brain.kind == "url":
            return stack.enter_context(closing(Battlesnake(brain.place, conduct.fault)))
        stack.callback(launcher.end_all)
        return Contestant(launcher.start(brain.place, seed), self.move_ms, conduct)

    @staticmethod
    def _is_ready(player: Player, conduct: Conduct) -> bool:
        if isinstance(player, Battlesnake):
            try:
                player.greet()
            except MistakeError as error:
                conduct.fault(str(error))
                return False
        return not isinstance(player, Contestant) or player.load()
