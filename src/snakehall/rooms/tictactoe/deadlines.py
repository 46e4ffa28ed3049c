"""Deadlines for things that are each allowed the same time."""

import math
from collections.abc import Iterator
from typing import TypeVar

T = TypeVar("T")


class Deadlines(dict[T, float]):
    """Each deadline is set the same time ahead, so the dict's own order is soonest first."""

    def __init__(self, allowed_s: float) -> None:
        self._allowed_s = allowed_s

    @property
    def soonest(self) -> float:
        return next(iter(self.values()), math.inf)

    def restart(self, key: T, now: float) -> None:
        self.pop(key, None)  # so that it goes to the end
        self[key] = now + self._allowed_s

    def passed(self, now: float) -> Iterator[T]:
        """Yield the keys whose time is up. The caller must remove each before taking the next."""
        while self.soonest <= now:
            yield next(iter(self))
