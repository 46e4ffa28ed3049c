"""Names that wait for their owners after their seats have ended."""

from collections.abc import Iterable

from msgspec.structs import replace

from ..names import name_key
from .checkpoints import SavedSeat
from .forgetting import least_deserving

MAX_KEPT_NAMES = 1000


class KeptNames:
    def __init__(self) -> None:
        self._by_key: dict[str, SavedSeat] = {}

    def all(self) -> list[SavedSeat]:
        return list(self._by_key.values())

    def keys(self) -> Iterable[str]:
        return self._by_key.keys()

    def get(self, name: str) -> SavedSeat | None:
        return self._by_key.get(name_key(name))

    def add(self, seat: SavedSeat) -> None:
        self._by_key[name_key(seat.name)] = seat
        if len(self._by_key) > MAX_KEPT_NAMES:
            least_used = least_deserving(self.all(), merit=lambda kept: (kept.won, kept.played_s))
            self.remove(least_used.name)

    def remove(self, name: str) -> SavedSeat | None:
        return self._by_key.pop(name_key(name), None)

    def zero_crowns(self) -> None:
        self._by_key = {key: replace(seat, crowns=0) for key, seat in self._by_key.items()}
