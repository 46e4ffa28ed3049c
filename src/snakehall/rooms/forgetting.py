"""Who is forgotten when too many names have come and gone."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar


class Visitor(Protocol):
    @property
    def address(self) -> str: ...


VisitorT = TypeVar("VisitorT", bound=Visitor)


def least_deserving(
    oldest_first: Sequence[VisitorT], merit: Callable[[VisitorT], tuple[float, ...]]
) -> VisitorT:
    """Choose the visitor to forget.

    Find the address that has the most names, so that whoever makes up endless names loses only
    their own. Return its visitor with the least merit, and the newest of them if that is a tie.
    """
    names_per_address = Counter(visitor.address for visitor in oldest_first)
    crowded_address, _ = names_per_address.most_common(1)[0]
    candidates = [visitor for visitor in oldest_first if visitor.address == crowded_address]
    return min(reversed(candidates), key=merit)
