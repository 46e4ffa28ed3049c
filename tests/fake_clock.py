import heapq
import itertools

from snakehall.clock import Clock


class FakeTimer:
    def __init__(self, callback):
        self.callback = callback

    def cancel(self):
        self.callback = None


class FakeClock(Clock):
    """Time passes only in `advance`, or when a test adds to `time` to stand for work."""

    def __init__(self):
        self.time = self.lost_s = 0.0
        self._timers = []
        self._order = itertools.count()

    def now(self):
        return self.time

    def call_later(self, delay_s, callback):
        timer = FakeTimer(callback)
        heapq.heappush(self._timers, (self.time + delay_s, next(self._order), timer))
        return timer

    def advance(self, seconds):
        end = self.time + seconds
        while self._timers and self._timers[0][0] <= end + 1e-9:
            due, _, timer = heapq.heappop(self._timers)
            self.time = max(self.time, due)
            if timer.callback:
                timer.callback()
        self.time = max(self.time, end)

    @property
    def pending(self):
        return sum(timer.callback is not None for *_, timer in self._timers)
