"""When a snake room's next tick is due."""

import math


class Ticker:
    """Ticks fall on absolute deadlines, so the time that they take does not add up."""

    def __init__(self) -> None:
        self.due = math.inf
        self._period_s = 0.0

    def run(self, period_ms: int, now: float) -> None:
        """Does nothing if it is running at this pace already."""
        if self.due == math.inf or self._period_s != period_ms / 1000:
            self._period_s = period_ms / 1000
            self.due = now + self._period_s

    def stop(self) -> None:
        self.due = math.inf

    def count(self, now: float) -> None:
        """Catching up after a stall would move snakes faster than anyone can steer."""
        stalled = now - self.due > self._period_s / 2
        self.due = (now if stalled else self.due) + self._period_s
