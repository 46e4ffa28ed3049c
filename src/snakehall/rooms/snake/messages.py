"""What passes between a snake room and one player."""

from msgspec import Struct

from ...games.snake.collisions import Cause


class Died(Struct, frozen=True, tag="died"):
    cause: Cause | None  # the older protocols give none


class Finished(Struct, frozen=True, tag="finished"):
    """The room is about to restart."""

    won: bool
