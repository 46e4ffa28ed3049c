"""A house bot as a player. It is our own code, so it runs in the caller's process."""

import hashlib
import time
from functools import partial
from random import Random

from ..brains.directions import Direction
from ..brains.game import Game, unwrap
from ..brains.house_bots import HOUSE_BOTS, expert, master
from ..games.snake.rules import SnakeRules
from ..match.player import Moment, Player

_SEARCHERS = {"expert": expert.move, "master": master.move}
_MOST_REMEMBERED = 100_000
_searched: dict[tuple[SnakeRules, bytes], Direction | None] = {}


def _search_once(kind: str, game: Game) -> Direction | None:
    """Search each position once. A class plays the same seeds, and many brains play alike."""
    position, name = unwrap(game)
    all_that_it_reads = name, position.living, position.foods, position.hazards, position.tick_ms
    key = position.rules, hashlib.sha256(ascii((kind, all_that_it_reads)).encode()).digest()
    if key not in _searched:
        if len(_searched) >= _MOST_REMEMBERED:
            _searched.clear()
        _searched[key] = _SEARCHERS[kind](game)
    return _searched[key]


class HouseBot(Player):
    def __init__(self, kind: str, chance: Random) -> None:
        super().__init__()
        self._brain = (
            partial(_search_once, kind) if kind in _SEARCHERS else HOUSE_BOTS[kind](chance)
        )

    def ask(self, moment: Moment) -> None:
        self._game = moment.game

    def answer(self) -> Direction | None:
        """Think only now, so that players in other processes have been asked already."""
        began = time.perf_counter()
        move = self._brain(self._game)
        self.conduct.note_time((time.perf_counter() - began) * 1000)
        self.conduct.note_answer(move)
        return move
