"""The family of all that a room can say to one connection."""

from typing import ClassVar


class Message:
    """A message is something that one connection can be told. Each is a tagged Struct."""

    __slots__ = ()
    # Whether the message asks for an answer. That answer counts towards no rate limit.
    asks: ClassVar[bool] = False

    def finds_player_silent(self) -> bool | None:
        """Say whether the player has let a whole game go by unanswered. None is no news of that."""
        return None
