"""What the host can tell any room to do."""

from msgspec import Struct


class Order:
    """Each order is a tagged Struct, whose fields are those of a body in the admin API."""

    __slots__ = ()


class Release(Struct, Order, frozen=True, tag=True):
    """Free a name, with its secret and its crowns."""

    name: str = ""


class SetSecret(Struct, Order, frozen=True, tag=True):
    """Give a name a new secret. It loses nothing else."""

    name: str
    secret: str  # hashed, as a join's is

    def __repr__(self) -> str:
        return f"SetSecret(name={self.name!r})"  # orders are logged
