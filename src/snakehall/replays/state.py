"""A snake game after a tick, and the events of that tick.

The `native` protocol sends these as they are, and replays hold them, so their fields are public.
"""

from collections.abc import Mapping
from typing import ClassVar, Literal

from msgspec import UNSET, Struct, UnsetType

from ..games.snake.board import Cell, Heading
from ..games.snake.causes import Cause
from ..games.snake.hazards import list_hazards
from ..games.snake.position import Position
from ..messages import Message
from ..results import Placing, Result
from .form import Form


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
LEADERS = 10  # how many placings a round's clock always carries
_LOWEST_PODIUM_RANK = 3


class RoundClock(Struct, frozen=True, omit_defaults=True):
    """`seconds_left` is of this phase. Snakes move only while it is "playing"."""

    id: str
    phase: Phase
    seconds_left: int
    leaders: tuple[Placing, ...]
    rest: tuple[Placing, ...] = ()  # everyone after the leaders, once it is over

    def __str__(self) -> str:
        if self.phase == "over":
            podium = [placing for placing in self.leaders if placing.rank <= _LOWEST_PODIUM_RANK]
            places = ", ".join(f"{placing.rank}. {placing.name}" for placing in podium)
            return f"Round over: {places}"
        label = "Round starts in" if self.phase == "countdown" else "Round ends in"
        minutes, seconds = divmod(self.seconds_left, 60)
        return f"{label} {minutes}:{seconds:02}"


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
    hazards: tuple[Cell, ...] | UnsetType = UNSET  # only where the rules have them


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


Event = Crown | Death | Restart | Result

STRUCTS = Form(State, SnakeState, absent=UNSET)


def state_of(position: Position, ids: Mapping[str, int]) -> State:
    """Return a position as clients see it. `ids` has the id of each living snake, by its name."""
    rules = position.rules
    snakes = [
        SnakeState(
            id=ids[name],
            name=name,
            body=snake.body,
            dir=Heading(snake.heading),
            score=snake.score,
            crowns=position.crowns.get(name, 0),
            color=rules.palette[ids[name] % len(rules.palette)],
            health=snake.health if rules.max_health else UNSET,
        )
        for name, snake in position.living.items()
    ]
    has_hazards = rules.shrink_every_ticks or position.hazards
    return State(
        tick=position.tick,
        width=rules.board_width,
        height=rules.board_height,
        foods=position.foods,
        snakes=tuple(sorted(snakes, key=lambda snake: snake.id)),
        status=Status(position.tick_ms),
        hazards=list_hazards(position.hazards) if has_hazards else UNSET,
    )
