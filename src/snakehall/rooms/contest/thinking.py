"""What a worker process does for a contest: a whole game, or one move of a live one."""

import math
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from random import Random
from typing import NamedTuple

from ...brains.directions import Direction
from ...brains.game import Game
from ...games.snake.position import Position
from ...match.player import Moment, Moves, Player
from ...players.house_bot import HouseBot
from ...players.limits import GaveUpError
from ...players.packing import unpack_position
from ...players.python_brain import PythonBrain
from ...replays.files import pack
from ..errands import Documents
from .game_result import GameResult, Report
from .live_game import LiveGame
from .plan import Hosted, Plan

# These are saved with the ladder, for every entry.
_KEPT_ERROR = 1500  # characters
_KEPT_OUTPUT = 1000


class Played(NamedTuple):
    result: GameResult | None  # there is none if the game was given up
    replay: bytes
    cpu_s: float


class Thought(NamedTuple):
    moves: Moves
    reports: dict[str, Report]


class Forgotten:
    """The worker does not have this game open, so it must be told all that has happened."""


def play_whole(plan: Plan, most_s: float, documents: Documents) -> Played:
    """Play a game that has no programs in it. Give it up once it has used `most_s` of CPU time."""
    began = time.process_time()
    live = LiveGame(plan)
    live.start(now=0)
    try:
        with closing(_Thinkers(began + most_s)) as thinkers:
            thinkers.open(plan, live.thinkers, documents)
            while not live.over:
                live.hear_worker(thinkers.moves(live.neutral_position()))
                live.step(now=0)
            live.reports = thinkers.reports()
    except GaveUpError:
        return Played(None, b"", time.process_time() - began)
    return Played(live.result(), pack(live.replay()), time.process_time() - began)


_open_games: dict[str, tuple[Plan, "_Thinkers"]] = {}  # this process's live games, by id


def open_game(
    plan: Plan,
    hosted: Mapping[str, Hosted],
    positions: Sequence[bytes],
    running: Collection[str],
    documents: Documents,
) -> Thought:
    """Open a live game, play it up to its latest position, and close any that its room has lost.

    The sandbox does the same each time. So a game whose worker was lost goes on as it would have.
    """
    for id, (other, _) in list(_open_games.items()):
        if other.room == plan.room and (id == plan.id or id not in running):
            close_game(id, documents)
    thinkers = _Thinkers()
    _open_games[plan.id] = plan, thinkers
    thinkers.open(plan, hosted, documents)
    for position in positions:
        moves = thinkers.moves(unpack_position(position, plan.rules))
    return Thought(moves, thinkers.reports())


def close_game(id: str, documents: Documents) -> Forgotten:
    if id in _open_games:
        _, thinkers = _open_games.pop(id)
        thinkers.close()
    return Forgotten()


def think(id: str, position: bytes, _: Documents) -> Thought | Forgotten:
    """Return the moves for the next position of a live game."""
    if id not in _open_games:
        return Forgotten()
    plan, thinkers = _open_games[id]
    moves = thinkers.moves(unpack_position(position, plan.rules))
    return Thought(moves, thinkers.reports())


def open_entry(plan: Plan, hosted: Hosted, code: bytes, is_hurried: bool) -> Player:
    from ...players.sandbox.entry_player import EntryPlayer  # only a worker needs Wasmtime

    brain = PythonBrain.unpack(code)
    return EntryPlayer(brain, hosted.luck, plan.rules.think_ms, len(plan.documents), is_hurried)


class _Thinker:
    """One player, and how it has behaved."""

    def __init__(self, hosted: Hosted, player: Player) -> None:
        self.hosted = hosted
        self.player = player
        self.cpu_s = 0.0
        self._turns = 0
        self._is_failing = False

    def move(self, game: Game) -> Direction | None:
        answers_before = self.player.conduct.answers
        self._turns += 1
        self.player.ask(Moment(game, "", game.tick))
        move = self.player.answer()
        if self.player.conduct.answers > answers_before:
            self._is_failing = False
        elif game.safe_moves():  # many a good brain raises or loops once it is trapped
            self._is_failing = True
        return move

    def report(self) -> Report:
        conduct = self.player.conduct
        return Report(
            document=self.hosted.document,
            cpu_s=self.cpu_s,
            turns=self._turns,
            answers=conduct.answers,
            steers=conduct.steers,
            is_sound=not self._is_failing and 2 * conduct.answers >= self._turns,
            error=_first_faults(conduct.faults),
            output=conduct.output[-_KEPT_OUTPUT:],
        )


class _Thinkers:
    """The players of one game for whom this worker thinks, by their neutral names."""

    def __init__(self, give_up_at: float = math.inf) -> None:
        self._give_up_at = give_up_at
        self._by_name: dict[str, _Thinker] = {}

    def open(self, plan: Plan, hosted: Mapping[str, Hosted], documents: Documents) -> None:
        is_hurried = self._give_up_at < math.inf
        for name, each in hosted.items():
            began = time.process_time()
            if each.bot:
                player: Player = HouseBot(each.bot, Random(each.luck))
            else:
                player = open_entry(plan, each, documents.get(each.document, b""), is_hurried)
            self._by_name[name] = _Thinker(each, player)
            player.start()  # one that fails has a fault, and goes straight on
            self._by_name[name].cpu_s += time.process_time() - began

    def moves(self, position: Position) -> Moves:
        moves = {}
        for name, thinker in self._by_name.items():
            if name in position.living:
                began = time.process_time()
                if began > self._give_up_at:
                    raise GaveUpError
                moves[name] = thinker.move(Game(position, name))
                thinker.cpu_s += time.process_time() - began
        return moves

    def reports(self) -> dict[str, Report]:
        entries = (each for each in self._by_name.values() if each.hosted.document)
        return {each.hosted.member: each.report() for each in entries}

    def close(self) -> None:
        for thinker in self._by_name.values():
            thinker.player.close()


def _first_faults(faults: Collection[str]) -> str:
    """Join the first two, since a brain that is stopped has one for why and one for where."""
    first_two = list(faults)[:2]
    return "\n".join(first_two)[-_KEPT_ERROR:]
