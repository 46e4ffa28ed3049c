"""Names that wait for their owners after their seats have ended."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from ..names import name_key
from .checkpoints import SavedSeat
from .forgetting import least_deserving

MAX_KEPT_NAMES = 1000


class Keeping:
    """Says which names a room keeps. A kind that stores more about its names has a subclass."""

    def check(self, name: str) -> None:
        """Raise RefusedError if the room has a reason of its own to refuse this name."""

    def wants(self, seat: SavedSeat) -> bool:
        """Tell whether to keep the name of a seat whose owner has not come back in time."""
        return seat.keep and seat.won > 0

    def expendable(self, kept: Mapping[str, SavedSeat]) -> list[SavedSeat]:
        """Return those of the kept names, given by key, that go first when there are too many."""
        return list(kept.values())

    def forget(self, key: str) -> None:
        """Drop whatever is stored under a name that was not kept, since anyone may now take it."""


class KeptNames:
    def __init__(self) -> None:
        self.keeping = Keeping()
        self._by_key: dict[str, SavedSeat] = {}

    def all(self) -> list[SavedSeat]:
        return list(self._by_key.values())

    def keys(self) -> Iterable[str]:
        return self._by_key.keys()

    def get(self, name: str) -> SavedSeat | None:
        return self._by_key.get(name_key(name))

    def offer(self, seat: SavedSeat) -> None:
        """Keep the name of a seat that has ended, if the room wants it."""
        if self.keeping.wants(seat):
            self.add(seat)
        else:
            self.keeping.forget(name_key(seat.name))

    def add(self, seat: SavedSeat) -> None:
        self._by_key[name_key(seat.name)] = seat
        if len(self._by_key) > MAX_KEPT_NAMES:
            self._forget_one()

    def restore(self, seats: Iterable[SavedSeat]) -> None:
        """Bring back every saved name, however many there are."""
        self._by_key = {name_key(seat.name): seat for seat in seats}

    def remove(self, name: str) -> SavedSeat | None:
        return self._by_key.pop(name_key(name), None)

    def zero_crowns(self) -> None:
        self._by_key = {key: replace(seat, crowns=0) for key, seat in self._by_key.items()}

    def _forget_one(self) -> None:
        if expendable := self.keeping.expendable(self._by_key):
            least_used = least_deserving(expendable, merit=lambda kept: (kept.won, kept.played_s))
            self.remove(least_used.name)
            self.keeping.forget(name_key(least_used.name))
