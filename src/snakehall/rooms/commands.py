"""What a gateway tells a room."""

from typing import Literal

from msgspec import Struct

from ..games.snake.board import Heading

# (gateway, number). Number 0 is the gateway itself.
ConnectionId = tuple[str, int]
# BotSeats bots sit down like anyone else, from a gateway of this name.
HOUSE = "house"


class _Action(Struct, frozen=True, tag=True, array_like=True):
    pass


class Join(_Action, frozen=True):
    name: str | None = None  # None asks for a generated one
    secret: str | None = None
    anonymous: bool = False  # the seat ends with the connection
    heading: Heading | None = None  # for clients that assume one
    respawn: Literal["on-request", "on-turn", "automatic"] = "on-request"
    address: str = ""
    country: str | None = None
    bot: str | None = None  # which house bot this is
    repeated: bool = False  # said again, because the room may have missed or forgotten it


class Turn(_Action, frozen=True):
    direction: Heading
    queued: bool = False


class Respawn(_Action, frozen=True):
    pass


class Click(_Action, frozen=True):
    cell: int


class Again(_Action, frozen=True):
    pass


class AskForBot(_Action, frozen=True):
    pass


class Leave(_Action, frozen=True):
    """Give the seat up."""


class Disconnect(_Action, frozen=True):
    """The connection ended, so its seat is held."""


class Follow(_Action, frozen=True):
    """The gateway has connections in this room. A room that nobody follows sleeps."""


class Unfollow(_Action, frozen=True):
    """The gateway has none left, or is gone: a killed one sends no goodbyes."""


Move = Turn | Click | Again | Respawn | AskForBot
Action = Move | Join | Leave | Disconnect | Follow | Unfollow


class Command(Struct, frozen=True, gc=False, tag=True):
    room: str
    sender: ConnectionId
    action: Action
