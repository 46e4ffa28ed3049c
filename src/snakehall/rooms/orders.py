"""What the host can tell any room to do."""

from msgspec import Struct


class Order:
    """Each order is a tagged Struct, whose fields are those of a body in the admin API."""

    __slots__ = ()


class Release(Struct, Order, frozen=True, tag=True):
    """Take a name's member out of this room, with her crowns."""

    name: str = ""
