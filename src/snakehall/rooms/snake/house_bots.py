"""A snake room's house bots: which it should have, and steering them between ticks."""

import itertools
import math
import random
from collections.abc import Collection, Iterable, Iterator

from ...brains.directions import heading_of
from ...games.snake.rules import SnakeRules
from ...match.player import gather_moves
from ...mistakes import MistakeError
from ...players.house_bot import HouseBot
from ...quoting import quote
from ...replays.snapshot import position_of
from ...replays.state import State
from ...suggestions import one_of
from ..commands import HOUSE, ConnectionId, Join
from ..config import MAX_BOTS
from ..seats import Seat
from .messages import SnakeOptions, Turn

_OPTIONS = SnakeOptions(respawn="automatic")


class BotSeats:
    def __init__(self, kinds: Iterable[str]) -> None:
        self.kinds = dict(enumerate(kinds, 1))  # by number, which is part of a bot's name

    def joins(self) -> Iterator[tuple[ConnectionId, Join]]:
        for number, kind in self.kinds.items():
            yield (HOUSE, number), Join(f"{kind}-bot-{number}", options=_OPTIONS, bot=kind)

    def add(self, kind: str) -> None:
        if len(self.kinds) >= MAX_BOTS:
            raise MistakeError(f"A room takes {MAX_BOTS} house bots at most.")
        self.kinds[next(n for n in itertools.count(1) if n not in self.kinds)] = kind

    def remove(self, name: str) -> ConnectionId:
        """By its own name, or the last of a kind."""
        bots = list(self.joins())
        for connection, join in reversed(bots):
            if name in (join.name, join.bot):
                del self.kinds[connection[1]]
                return connection
        present = one_of(join.name for _, join in bots)
        raise MistakeError(f"There is no house bot {quote(name)} here; there is {present}.")


# Past this much of a tick, the remaining bots go straight on.
_SHARE_OF_TICK = 0.25
_BOTS_AT_A_TIME = 4


class BotSteering:
    """Asks a few bots at a time, after the frame has gone out, so that no client waits for them."""

    def __init__(self, rules: SnakeRules) -> None:
        self.due = math.inf
        self._rules = rules
        self._chance = random.Random()
        self._waiting: list[Seat] = []
        self._deadline = math.inf

    def show(self, state: State, bots: Collection[Seat], now: float) -> None:
        if not bots:
            return
        self.due = now
        self._deadline = math.inf
        self._position = position_of(state, self._rules, {})
        # In a new order each tick, so that no bot is always the one that time runs out for.
        self._waiting = self._chance.sample(list(bots), len(bots))

    def next_turns(self, now: float) -> Iterator[tuple[Seat, Turn]]:
        allowed_s = _SHARE_OF_TICK * self._position.tick_ms / 1000
        self._deadline = min(self._deadline, now + allowed_s)
        if now >= self._deadline:
            self._waiting.clear()
        seats = self._waiting[:_BOTS_AT_A_TIME]
        del self._waiting[:_BOTS_AT_A_TIME]
        self.due = now if self._waiting else math.inf

        players = {
            seat.name: HouseBot(seat.join.bot, self._chance)
            for seat in seats
            if seat.connection and seat.join.bot
        }
        moves = gather_moves(players, self._position)
        for seat in seats:
            if move := moves.get(seat.name):
                yield seat, Turn(heading_of(move))
