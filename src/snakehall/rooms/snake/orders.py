"""What the host can tell a snake room to do."""

from typing import Annotated

from msgspec import Meta, Struct

from ...games.snake.rules import TickMs
from ..config import BotName
from ..orders import Order


class _Order(Struct, Order, frozen=True, tag=True):
    pass


class StartRound(_Order, frozen=True):
    seconds: Annotated[float, Meta(ge=0.1, le=86_400)] = 180
    countdown_s: Annotated[float, Meta(ge=0, le=600)] = 3
    id: str = ""


class StopRound(_Order, frozen=True):
    """End a round early, call off a countdown, or clear the podium."""


class Pause(_Order, frozen=True):
    pass


class Resume(_Order, frozen=True):
    pass


class Step(_Order, frozen=True):
    """Pause, and play one tick."""


class SetSpeed(_Order, frozen=True):
    tick_ms: TickMs = 200


class AddBot(_Order, frozen=True):
    name: BotName = "careful"


class RemoveBot(_Order, frozen=True):
    name: str = ""  # the bot's own name, or its kind
