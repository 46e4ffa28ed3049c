"""When a snake room's next tick is due."""

import math


class Ticker:
    """Ticks fall on absolute deadlines, so the time that they take does not add up."""

    def __init__(self) -> None:
        self.due = math.inf
        self._period_s = 0.0

    def run(self, period_ms: int, now: float) -> None:
        """Start ticking at this pace, unless it is doing so already."""
        period_s = period_ms / 1000
        if self.due == math.inf or self._period_s != period_s:
            self._period_s = period_s
            self.due = now + period_s

    def stop(self) -> None:
        self.due = math.inf

    def count(self, now: float) -> None:
        """Count the tick that was due, and set the next deadline."""
        stalled = now - self.due > self._period_s / 2
        if stalled:
            # Catching up would move the snakes faster than anyone can steer.
            self.due = now + self._period_s
        else:
            self.due += self._period_s
