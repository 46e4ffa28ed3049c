"""What the host can tell a contest, and what it shows."""

import math
from typing import Annotated, Literal

from msgspec import Meta, Struct

from ...replays.state import Status
from ..errands import Hosting
from ..orders import Order
from ..snake.frames import SnakeFrame
from .deadlines import read_time


class _Order(Struct, Order, frozen=True, tag=True):
    pass


class StartFinal(_Order, frozen=True):
    entrants: Annotated[int, Meta(ge=2, le=128)] = 8
    best_of: Annotated[int, Meta(ge=1, le=99)] = 3
    names: Annotated[tuple[str, ...], Meta(max_length=128)] | None = None
    id: str = ""


class StopFinal(_Order, frozen=True):
    """Go back to the ladder."""


class SetEntries(_Order, frozen=True):
    open: bool = True


class SetDeadline(_Order, frozen=True):
    """Set the contest's deadline or, with a `name`, that member's extension. None lifts it."""

    at: str | None = ""
    name: str = ""

    def __post_init__(self) -> None:
        if self.at:
            read_time(self.at)


class RemoveEntrant(_Order, frozen=True):
    """Remove one entrant by `name`, several by `names`, or all who came from an `address`."""

    name: str = ""
    names: Annotated[tuple[str, ...], Meta(max_length=2000)] = ()
    address: str = ""

    @property
    def all_names(self) -> tuple[str, ...]:
        if (self.names or self.address) and not self.name:
            return self.names
        return self.name, *self.names


class ResetLadder(_Order, frozen=True):
    pass


class NewClass(_Order, frozen=True):
    """Send everyone away, and start afresh with no names, ladder or final."""


class ContestStatus(Status, frozen=True):
    stage: Literal["ladder", "final", "champion"] = "ladder"
    entries_open: bool = True
    hosting: Hosting = "off"
    deadline: str | None = None
    ladder_is_final: bool = False
    has_class_list: bool = False


class ContestFrame(SnakeFrame, frozen=True, tag=True):
    @property
    def next_s(self) -> float:
        return math.inf  # a game waits for its slowest snake, and there may be no game
