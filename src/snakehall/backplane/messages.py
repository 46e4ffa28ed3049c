"""Everything that crosses the backplane, besides the rooms' own commands, frames and notices."""

from msgspec import Struct

from ..rooms.config import RoomConfig, Rules
from ..rooms.frames import Frame
from ..rooms.notices import Notice


class Reopened(Struct, frozen=True, tag=True):
    """The room has started from its checkpoint, and knows none of its connections."""


class Bulletin(Struct, frozen=True, tag=True, array_like=True):
    room: str
    outputs: list[Frame | Notice | Reopened]


class Directory(Struct, frozen=True, tag=True):
    """What a gateway must know to let a connection in."""

    rooms: dict[str, RoomConfig]


News = Bulletin | Directory


class RoomRequest(Struct, frozen=True, tag=True):
    """Goes to whichever process runs the room."""

    room: str


class Describe(RoomRequest, frozen=True):
    """Answered by RoomInfo."""


class Look(RoomRequest, frozen=True):
    """Answered by a Frame of the room as it is now."""


Request = Describe | Look


class RoomInfo(Struct, frozen=True, tag="room"):
    name: str
    game: str
    preset: str
    rules: Rules
    players: int


class Failure(Struct, frozen=True, tag=True):
    status: int  # as in HTTP
    reason: str


Reply = RoomInfo | Frame | Failure
