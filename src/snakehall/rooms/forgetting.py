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
    """From the address with the most names, so that whoever makes junk loses only their own."""
    ((crowded, _),) = Counter(each.address for each in oldest_first).most_common(1)
    return min((each for each in reversed(oldest_first) if each.address == crowded), key=merit)
