"""Headless games between brains, on every core, and the table that they add up to."""

import multiprocessing
import os
import random
import signal
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ..brains.directions import heading_of
from ..brains.game import Game
from ..brains.house_bots import HOUSE_BOTS, Brain
from ..mistakes import MistakeError
from ..quoting import printable
from ..rooms.commands import Join
from ..rooms.config import RoomConfig
from ..rooms.results import Placing
from ..rooms.snake.messages import Turn
from ..rooms.snake.orders import StartRound, StopRound
from ..rooms.snake.room import SnakeRoom
from ..rooms.snake.view import position_of
from ..storage.store import pack_replays
from .brains import check_brain_exists
from .contestant import Contestant, die_with_parent


class Played(Struct):
    id: str
    standings: tuple[Placing, ...]
    faults: dict[str, str]
    replay: bytes


class Entry(Struct):
    name: str
    wins: int
    rating: float
    uncertainty: float
    crowns: int
    food: int
    faults: int
    first_fault: str | None


@dataclass(frozen=True)
class Tournament:
    id: str
    brains: dict[str, str]  # each name's file or house bot
    room: RoomConfig
    seed: int
    ticks: int
    move_ms: int

    def play_all(self, games: int) -> Iterator[Played]:
        """In order, whichever finishes first, since ratings depend on the order."""
        os.environ.setdefault("PYTHONHASHSEED", "0")  # for brains that iterate over a set
        cores = min(os.cpu_count() or 1, games)
        pool = ProcessPoolExecutor(cores, multiprocessing.get_context("spawn"), _prepare_worker)
        try:
            yield from pool.map(self.play, range(1, games + 1))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def play(self, number: int) -> Played:
        """One round in which nobody respawns. It ends early when all are dead."""
        chance = random.Random(f"{self.seed}/{number}")
        room = SnakeRoom(replace(self.room, name="tournament", seed=chance.getrandbits(63)))
        id = f"{self.id}-{number}"
        names = chance.sample(list(self.brains), len(self.brains))
        for seat, name in enumerate(names):
            room.handle(("tournament", seat), Join(name), now=0)
        if room.seats.playing < len(names):
            raise MistakeError(f"These rules have no room for {len(names)} snakes.")
        effects = room.obey(StartRound(self.ticks * room.period_ms / 1000, 0, id), now=0)
        lines = effects.replays

        with ExitStack() as processes:
            brains = [self._open(name, chance, processes) for name in names]
            while not effects.results:
                position = position_of(room.state(), room.rules)
                for seat, name in enumerate(names):
                    if name in position.living and (way := brains[seat](Game(position, name))):
                        room.handle(("tournament", seat), Turn(heading_of(way)), now=0)
                effects = room.step() if position.living else room.obey(StopRound(), now=0)
                lines += effects.replays
        faults = {
            n: b.fault
            for n, b in zip(names, brains, strict=True)
            if isinstance(b, Contestant) and b.fault
        }
        return Played(id, effects.results[0].standings, faults, pack_replays(lines)[0].data)

    def _open(self, name: str, chance: random.Random, processes: ExitStack) -> Brain:
        brain, seed = self.brains[name], chance.getrandbits(32)
        if brain in HOUSE_BOTS:
            return HOUSE_BOTS[brain](random.Random(seed))
        return processes.enter_context(closing(Contestant(brain, seed, self.move_ms)))


def _prepare_worker() -> None:
    die_with_parent()
    signal.signal(signal.SIGINT, lambda *_: os._exit(1))  # Ctrl+C, without a traceback each


def name_brains(brains: list[str]) -> dict[str, str]:
    """By file name; where those clash, as in ana/bot.py and bo/bot.py, with the folder too."""
    stems = Counter(Path(brain).stem for brain in set(brains))
    named: dict[str, str] = {}
    for brain in brains:
        check_brain_exists(brain)
        path = Path(brain)
        name = (
            path.stem
            if stems[path.stem] == 1 or not path.parent.name
            else f"{path.parent.name}/{path.stem}"
        )
        name = printable(name).strip()[:56] or "brain"
        numbered = (name if n == 1 else f"{name}-{n}" for n in range(1, len(brains) + 1))
        named[next(free for free in numbered if free not in named)] = brain
    return named


def standings(games: list[Played]) -> list[Entry]:
    """Best first. A shared first place is nobody's win."""
    from openskill.models import PlackettLuce

    model = PlackettLuce()
    ratings = {placing.name: model.rating() for placing in games[0].standings}
    entries = {name: Entry(name, 0, 0, 0, 0, 0, 0, None) for name in ratings}
    for game in games:
        teams = model.rate(
            [[ratings[p.name]] for p in game.standings], ranks=[p.rank for p in game.standings]
        )
        for placing, (rating,) in zip(game.standings, teams, strict=True):
            ratings[placing.name], entry = rating, entries[placing.name]
            entry.rating, entry.uncertainty = round(rating.mu, 2), round(rating.sigma, 2)
            entry.wins += placing.rank == 1 and game.standings[1].rank > 1
            entry.crowns += placing.crowns
            entry.food += placing.food
            entry.faults += placing.name in game.faults
            entry.first_fault = entry.first_fault or game.faults.get(placing.name)
    return sorted(entries.values(), key=lambda entry: (-entry.rating, entry.name))
