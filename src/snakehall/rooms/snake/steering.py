"""Steers a room's house bots between ticks."""

import math
import random
from collections.abc import Collection, Iterator

from ...brains.directions import heading_of
from ...brains.game import Game
from ...brains.house_bots import HOUSE_BOTS
from ...games.snake.rules import SnakeRules
from ...replays.snapshot import position_of
from ...replays.state import State
from ..seats import Seat
from .messages import Turn

# Past this much of a tick, the remaining bots go straight on.
_SHARE_OF_TICK = 0.25
_BOTS_AT_A_TIME = 4


class BotSteering:
    """A few bots at a time, after the frame has gone out, so that clients wait for none of it."""

    def __init__(self, rules: SnakeRules) -> None:
        self.due = math.inf
        self._rules = rules
        self._chance = random.Random()
        self._brains = {name: make(self._chance) for name, make in HOUSE_BOTS.items()}
        self._waiting: list[Seat] = []

    def show(self, state: State, bots: Collection[Seat], now: float) -> None:
        if bots:
            self.due, self._deadline = now, math.inf
            self._position = position_of(state, self._rules)
            self._waiting = self._chance.sample(list(bots), len(bots))

    def next_turns(self, now: float) -> Iterator[tuple[Seat, Turn]]:
        position = self._position
        self._deadline = min(self._deadline, now + _SHARE_OF_TICK * position.tick_ms / 1000)
        if now >= self._deadline:
            self._waiting.clear()
        seats, self._waiting = self._waiting[:_BOTS_AT_A_TIME], self._waiting[_BOTS_AT_A_TIME:]
        self.due = now if self._waiting else math.inf
        for seat in seats:
            if seat.connection and seat.join.bot and seat.name in position.living:
                direction = self._brains[seat.join.bot](Game(position, seat.name))
                if direction is not None:
                    yield seat, Turn(heading_of(direction))
