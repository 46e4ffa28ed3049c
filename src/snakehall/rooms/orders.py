"""What the host can tell a room to do. The fields are those of the admin API's bodies."""

from typing import Annotated

from msgspec import Meta, Struct

from ..games.snake.rules import TickMs
from .config import BotName


class _Order(Struct, frozen=True, tag=True):
    pass


class StartRound(_Order, frozen=True):
    seconds: Annotated[float, Meta(ge=0.1, le=86_400)] = 180
    countdown_s: Annotated[float, Meta(ge=0, le=600)] = 3
    id: str = ""


class StopRound(_Order, frozen=True):
    """Ends a round early, calls off a countdown, or clears the podium."""


class Pause(_Order, frozen=True):
    pass


class Resume(_Order, frozen=True):
    pass


class Step(_Order, frozen=True):
    """Pauses, and plays one tick."""


class SetSpeed(_Order, frozen=True):
    tick_ms: TickMs = 200


class AddBot(_Order, frozen=True):
    name: BotName = "careful"


class RemoveBot(_Order, frozen=True):
    name: str = ""  # its seat's, or its kind


class Release(_Order, frozen=True):
    """Frees a name, with its secret and its crowns."""

    name: str = ""


Order = StartRound | StopRound | Pause | Resume | Step | SetSpeed | AddBot | RemoveBot | Release
