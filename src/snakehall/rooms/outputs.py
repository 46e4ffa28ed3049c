"""What a room sends: frames to everyone, and notices to one connection."""

import math

from msgspec import Struct

from ..messages import Message
from .commands import ConnectionId


class Output:
    """An output is anything that a room sends. Each is a tagged Struct."""

    __slots__ = ()


class Frame(Output):
    """A frame is what everyone in a room is shown at one moment.

    A client that falls behind may skip the state and the leaderboard, but never an event.
    """

    __slots__ = ()

    state: Struct
    events: tuple[Struct, ...] = ()
    leaderboard: Struct | None = None
    # For a client that has only just come: earlier news that still explains what it will see.
    recap: tuple[Struct, ...] = ()

    @property
    def next_s(self) -> float:
        """How soon the next frame is sure to come."""
        return math.inf


class Notice(Struct, Output, frozen=True, gc=False, tag="notice"):
    to: ConnectionId
    message: Message


class Reopened(Struct, Output, frozen=True, tag="reopened"):
    """The room has started from its checkpoint, and knows none of its connections."""


class Closed(Struct, Output, frozen=True, tag="closed"):
    """The room's last word: its connections are told why, and closed."""

    generation: int
    reason: str
