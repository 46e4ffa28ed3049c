"""What the host can tell any room to do."""

from msgspec import Struct


class Order:
    """Each order is a tagged Struct, whose fields are those of a body in the admin API."""

    __slots__ = ()


class Release(Struct, Order, frozen=True, tag=True):
    """Free a name, with its secret and its crowns."""

    name: str = ""
