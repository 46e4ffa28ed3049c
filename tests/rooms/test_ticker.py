from itertools import pairwise

import pytest

from snakehall.rooms.snake.ticker import Ticker
from tests.fake_clock import FakeClock


def test_ticks_do_not_drift_and_do_not_burst_after_a_stall():
    clock, times = FakeClock(), []

    def tick(late_s):
        times.append(clock.time)
        clock.time += 0.010

    Ticker(clock, tick).run(100)
    clock.advance(60)
    assert len(times) == 600 and times[-1] == pytest.approx(60)
    clock.time += 5
    clock.advance(1)
    assert len(times) == 611
    assert min(b - a for a, b in pairwise(times)) == pytest.approx(0.1)
