"""A house bot as a player. It is our own code, so it runs in the caller's process."""

import time
from random import Random

from ..brains.directions import Direction
from ..brains.house_bots import HOUSE_BOTS
from ..match.player import Moment, Player


class HouseBot(Player):
    def __init__(self, kind: str, chance: Random) -> None:
        super().__init__()
        self._brain = HOUSE_BOTS[kind](chance)

    def ask(self, moment: Moment) -> None:
        self._game = moment.game

    def answer(self) -> Direction | None:
        """Think only now, so that players in other processes have been asked already."""
        began = time.perf_counter()
        move = self._brain(self._game)
        self.conduct.note_time((time.perf_counter() - began) * 1000)
        self.conduct.note_answer(move)
        return move
