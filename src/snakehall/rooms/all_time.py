"""A room's own copy of its all-time crowns, so that it never has to wait for the store."""

from collections import Counter
from collections.abc import Iterable

from ..names import name_key

MAX_ALL_TIME_NAMES = 100_000  # for each room; those with the fewest crowns make way


class AllTimeCrowns:
    """Only the process that runs a room adds to its crowns, so this copy stays true."""

    def __init__(self, totals: Iterable[tuple[str, int]] = ()) -> None:
        self._fill(totals)

    def of(self, name: str) -> int:
        """Return the total that is listed under exactly this spelling."""
        return self._by_name[name]

    def lists(self, name: str) -> bool:
        """Tell whether this name has any crowns, however it is spelt."""
        return name_key(name) in self._by_key

    def add(self, name: str, crowns: int) -> None:
        """Change a name's total, up or down. A name that is left with none is forgotten."""
        for totals, entry in (self._by_name, name), (self._by_key, name_key(name)):
            totals[entry] += crowns
            if totals[entry] <= 0:
                del totals[entry]
        # Trimming takes a while, so it waits until there is a good deal to drop.
        if len(self._by_name) > 2 * MAX_ALL_TIME_NAMES:
            self._fill(self._by_name.most_common(MAX_ALL_TIME_NAMES))

    def _fill(self, totals: Iterable[tuple[str, int]]) -> None:
        self._by_name = Counter(dict(totals))
        self._by_key = Counter[str]()
        for name, crowns in self._by_name.items():
            self._by_key[name_key(name)] += crowns
