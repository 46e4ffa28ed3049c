"""What a snake room tells everyone after each tick."""

import math

from msgspec import Struct

from ...games.snake.board import Cell
from ...replays.state import Event, Restart, State
from ...results import Placing
from ..outputs import Frame
from .messages import BattleNews, Draw


class Standing(Struct, frozen=True):
    name: str
    crowns: int
    length: int
    alive: bool
    country: str | None = None


class Leaderboard(Struct, frozen=True, omit_defaults=True, tag="leaderboard"):
    players: tuple[Standing, ...]
    round: tuple[Placing, ...] = ()  # the whole ranking of a timed round


class SnakeFrame(Struct, Frame, frozen=True, tag=True):
    state: State
    events: tuple[Event | BattleNews, ...] = ()
    leaderboard: Leaderboard | None = None
    last_food: Cell = (0, 0)  # the oldest food, or where it was when there last was one
    recap: tuple[Restart | Draw | Leaderboard, ...] = ()

    @property
    def next_s(self) -> float:
        status = self.state.status
        return math.inf if status.paused else status.tick_ms / 1000


def snake_frame(frame: Frame) -> SnakeFrame:
    """Narrow a frame's type, for the protocols that speak only snake."""
    assert isinstance(frame, SnakeFrame)
    return frame
