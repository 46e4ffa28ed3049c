"""A snake room's house bots: which it should have, and steering them between ticks."""

import math
import random
from collections.abc import Collection, Iterable, Iterator

from ...brains.directions import heading_of
from ...games.snake.position import Position
from ...games.snake.rules import SnakeRules
from ...match.player import gather_moves
from ...mistakes import MistakeError
from ...players.house_bot import HouseBot
from ...replays.snapshot import position_of
from ...replays.state import State
from ...wording.quoting import quote
from ...wording.suggestions import one_of
from ..commands import HOUSE, ConnectionId, Join
from ..config import MAX_BOTS
from ..seat import Seat
from .messages import SnakeOptions, Turn

_OPTIONS = SnakeOptions(respawn="automatic")
_SHARE_OF_TICK = 0.25  # past this much of a tick, the remaining bots go straight on
_BOTS_AT_A_TIME = 4


class WantedBots:
    """The house bots that a room should have, as far as it has seats for them."""

    def __init__(self, kinds: Iterable[str]) -> None:
        self.kinds = dict(enumerate(kinds, 1))  # by number, which is part of a bot's name

    def joins(self) -> Iterator[tuple[ConnectionId, Join]]:
        """Yield the join that each bot would send, with the connection that it would come on."""
        for number, kind in self.kinds.items():
            yield (HOUSE, number), Join(f"{kind}-bot-{number}", options=_OPTIONS, bot=kind)

    def add(self, kind: str) -> None:
        """Add a bot under the lowest free number."""
        if len(self.kinds) >= MAX_BOTS:
            raise MistakeError(f"A room takes {MAX_BOTS} house bots at most.")
        number = 1
        while number in self.kinds:
            number += 1
        self.kinds[number] = kind

    def remove(self, name: str) -> ConnectionId:
        """Remove the bot of this name, or the last of this kind, and return its connection."""
        bots = list(self.joins())
        for connection, join in reversed(bots):
            if name in (join.name, join.bot):
                _, number = connection
                del self.kinds[number]
                return connection
        present = one_of(join.name for _, join in bots)
        raise MistakeError(f"There is no house bot {quote(name)} here; there is {present}.")


class BotSteering:
    """Asks a few bots at a time, after the frame has gone out, so that no client waits for them."""

    _position: Position  # set by `show`, before which nothing is due

    def __init__(self, rules: SnakeRules, seed: int) -> None:
        self.due = math.inf
        self._rules = rules
        self._chance = random.Random(f"house bots/{seed}")  # apart from the game's own dice
        self._unasked: list[Seat] = []
        self._deadline = math.inf

    def show(self, state: State, bots: Collection[Seat], now: float) -> None:
        """Give the bots a new state to answer."""
        if not bots:
            return
        self.due = now
        self._deadline = math.inf
        self._position = position_of(state, self._rules, {})
        # The order is new each tick, so that no bot is always the one that time runs out for.
        self._unasked = self._chance.sample(list(bots), len(bots))

    def next_turns(self, now: float) -> Iterator[tuple[Seat, Turn]]:
        """Ask the next few bots, and yield the turns that they choose."""
        seats = self._take_next_seats(now)
        players = {}
        for seat in seats:
            if seat.connection and seat.join.bot:  # it may have lost its seat since the tick
                players[seat.name] = HouseBot(seat.join.bot, self._chance)
        moves = gather_moves(players, self._position)
        for seat in seats:
            move = moves.get(seat.name)
            if move:
                yield seat, Turn(heading_of(move))

    def _take_next_seats(self, now: float) -> list[Seat]:
        # The bots' time runs from when the first of them is asked.
        allowed_s = _SHARE_OF_TICK * self._position.tick_ms / 1000
        self._deadline = min(self._deadline, now + allowed_s)
        if now >= self._deadline:
            self._unasked.clear()
        seats = self._unasked[:_BOTS_AT_A_TIME]
        del self._unasked[:_BOTS_AT_A_TIME]
        self.due = now if self._unasked else math.inf
        return seats
