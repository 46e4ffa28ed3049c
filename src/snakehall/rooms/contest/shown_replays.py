"""Replays that someone may be looking at, which must outlast their place in the last ten games."""

from collections.abc import Iterable

KEPT_S = 600  # after it was last shown
_MOST_KEPT = 5000


class ShownReplays:
    def __init__(self) -> None:
        self.dropped: set[str] = set()  # the ids that are in nobody's recent games any more
        self._kept_until: dict[str, float] = {}  # soonest first
        self._stale: list[str] = []

    def keep(self, ids: Iterable[str], now: float) -> None:
        for id in ids:
            self._kept_until.pop(id, None)
            self._kept_until[id] = now + KEPT_S

    def drop(self, ids: Iterable[str]) -> None:
        for id in ids:
            if id in self._kept_until:
                self.dropped.add(id)
            else:
                self._stale.append(id)

    def take_stale(self, now: float) -> list[str]:
        """Return the ids of the replays that can be deleted now."""
        while self._kept_until:
            id, until = next(iter(self._kept_until.items()))
            if now < until and len(self._kept_until) <= _MOST_KEPT:
                break
            del self._kept_until[id]
            if id in self.dropped:
                self.dropped.remove(id)
                self._stale.append(id)
        stale = self._stale
        self._stale = []
        return stale
