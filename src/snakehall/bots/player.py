"""What plays a snake, whatever it is made of."""

import random
from collections.abc import Callable

from ..brains.directions import Direction
from ..brains.house_bots import HOUSE_BOTS
from ..client.moments import Moment

Report = Callable[[str], None]


class Player:
    """Several can think at once: each is asked, and then each gives its answer."""

    def ask(self, moment: Moment) -> None:
        raise NotImplementedError

    def answer(self) -> Direction | None:
        """None goes straight on."""
        raise NotImplementedError

    def finish(self, moment: Moment) -> None:
        """A game is over."""

    def close(self) -> None:
        """It is not asked again."""


class HousePlayer(Player):
    def __init__(self, name: str, seed: int | None) -> None:
        self._brain = HOUSE_BOTS[name](random.Random(seed))

    def ask(self, moment: Moment) -> None:
        self._game = moment.game

    def answer(self) -> Direction | None:
        return self._brain(self._game)
