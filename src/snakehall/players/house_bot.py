"""A house bot as a player."""

import random

from ..brains.directions import Direction
from ..brains.house_bots import HOUSE_BOTS
from ..match.player import Moment, Player


class HousePlayer(Player):
    def __init__(self, name: str, seed: int | None) -> None:
        self._brain = HOUSE_BOTS[name](random.Random(seed))

    def ask(self, moment: Moment) -> None:
        self._game = moment.game

    def answer(self) -> Direction | None:
        return self._brain(self._game)
