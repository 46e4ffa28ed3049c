"""The family of all that a room can say to one connection."""

from typing import ClassVar


class Message:
    """What one connection can be told. Each is a tagged Struct."""

    __slots__ = ()
    asks: ClassVar[bool] = False  # for an answer, which then counts towards no rate limit
