"""The tick clock."""

from collections.abc import Callable

from ...clock import Clock, Timer


class Ticker:
    """Ticks fall on absolute deadlines, so the time that they take does not add up."""

    def __init__(self, clock: Clock, tick: Callable[[float], None]) -> None:
        """`tick` is told how many seconds late it is."""
        self._clock = clock
        self._tick = tick
        self._timer: Timer | None = None
        self._period_s = 0.0
        self._due = 0.0

    def run(self, period_ms: int) -> None:
        """Does nothing if it is running at this pace already."""
        if self._timer is None or self._period_s != period_ms / 1000:
            self.stop()
            self._period_s = period_ms / 1000
            self._schedule(self._clock.now() + self._period_s)

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _schedule(self, due: float) -> None:
        self._due = due
        self._timer = self._clock.call_later(due - self._clock.now(), self._fire)

    def _fire(self) -> None:
        now = self._clock.now()
        late = max(now - self._due, 0)
        # Catching up after a stall would move snakes faster than anyone can steer.
        self._schedule((now if late > self._period_s / 2 else self._due) + self._period_s)
        self._tick(late)
