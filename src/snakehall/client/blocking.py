"""The SDK's connection."""

from collections.abc import Iterator
from typing import Self

from ..brains.directions import Direction
from ..brains.game import Game
from .address import read_address
from .live_seat import LiveSeat
from .session import Session


class Client:
    """A connection to a room, which `connect` makes. Iterate over it for each tick's Game."""

    def __init__(self, session: Session) -> None:
        self._seat = LiveSeat(session)

    def __iter__(self) -> Iterator[Game]:
        """Yield the newest tick, skipping any that you were too slow for, or dead in."""
        return (moment.game for moment in self._seat if not moment.over)

    def turn(self, direction: Direction | str | None) -> None:
        """Steer your snake. None goes straight on."""
        self._seat.turn(direction)

    def close(self) -> None:
        self._seat.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def connect(
    address: str = "localhost",
    *,
    name: str | None = None,
    room: str | None = None,
    secret: str | None = None,
) -> Client:
    """Join a snake room as `name`, or watch it without one.

    Raise ConnectError if that fails. From then on the client reconnects and respawns by itself.
    """
    return Client(Session(read_address(address, room), name, secret))
