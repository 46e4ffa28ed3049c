"""What a snake room tells everyone. `native` sends these as they are, so they are public."""

import math
from typing import ClassVar, Literal

from msgspec import UNSET, Struct, UnsetType

from ...games.snake.board import Cell, Heading
from ...games.snake.causes import Cause
from ..outputs import Frame, Message
from ..results import Placing, Result


class SnakeState(Struct, frozen=True, gc=False):
    id: int
    name: str
    body: tuple[Cell, ...]
    dir: Heading
    alive: bool = True
    score: int = 0
    crowns: int = 0
    color: str = "#FFFFFF"
    country: str | None = None
    bot: bool = False
    health: int | UnsetType = UNSET  # only where there is hunger


Phase = Literal["countdown", "playing", "over"]


class RoundClock(Struct, frozen=True, omit_defaults=True):
    """`seconds_left` is of this phase. Snakes move only while it is "playing"."""

    id: str
    phase: Phase
    seconds_left: int
    leaders: tuple[Placing, ...]
    rest: tuple[Placing, ...] = ()  # everyone after the leaders, once it is over

    def __str__(self) -> str:
        if self.phase == "over":
            placed = (f"{p.rank}. {p.name}" for p in self.leaders if p.rank <= 3)
            return "Round over: " + ", ".join(placed)
        label = "Round starts in" if self.phase == "countdown" else "Round ends in"
        return f"{label} {self.seconds_left // 60}:{self.seconds_left % 60:02}"


class Status(Struct, frozen=True):
    tick_ms: int
    paused: bool = False
    restarting: bool = False
    round: RoundClock | None = None


class State(Struct, Message, frozen=True, tag="state"):
    """A snake room after a tick. `snakes` is ordered by id, `foods` by age."""

    asks: ClassVar[bool] = True

    tick: int
    width: int
    height: int
    foods: tuple[Cell, ...]
    snakes: tuple[SnakeState, ...]
    status: Status


class Crown(Struct, frozen=True, tag="crown"):
    name: str
    crowns: int


class Death(Struct, Message, frozen=True, omit_defaults=True, tag="death"):
    name: str
    cause: Cause
    wait_ms: int = 0  # until they can have a new snake


class Restart(Struct, frozen=True, tag="restart"):
    """Someone has won, and everyone is reborn after the pause."""

    winners: tuple[str, ...]
    pause_ms: int


class Standing(Struct, frozen=True):
    name: str
    crowns: int
    length: int
    alive: bool
    country: str | None = None


class Leaderboard(Struct, frozen=True, omit_defaults=True, tag="leaderboard"):
    players: tuple[Standing, ...]
    round: tuple[Placing, ...] = ()  # the whole ranking of a timed round


Event = Crown | Death | Restart | Result


class SnakeFrame(Struct, Frame, frozen=True, tag=True):
    state: State
    events: tuple[Event, ...] = ()
    leaderboard: Leaderboard | None = None
    last_food: Cell = (0, 0)  # the oldest food, or where it was when there last was one

    @property
    def next_s(self) -> float:
        status = self.state.status
        return math.inf if status.paused else status.tick_ms / 1000


def snake_frame(frame: Frame) -> SnakeFrame:
    """For the protocols that speak only snake."""
    assert isinstance(frame, SnakeFrame)
    return frame
