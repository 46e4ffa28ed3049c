"""Things that each have the same time to happen in."""

import math
from collections.abc import Iterator
from typing import TypeVar

T = TypeVar("T")


class Deadlines(dict[T, float]):
    """Soonest first, since each is set the same time ahead."""

    def __init__(self, allowed_s: float) -> None:
        self._allowed_s = allowed_s

    @property
    def soonest(self) -> float:
        return next(iter(self.values()), math.inf)

    def restart(self, key: T, now: float) -> None:
        self.pop(key, None)
        self[key] = now + self._allowed_s

    def passed(self, now: float) -> Iterator[T]:
        """Whoever deals with each must remove it."""
        while self.soonest <= now:
            yield next(iter(self))
