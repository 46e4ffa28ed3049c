import pytest

from snakehall.rooms.snake.ticker import Ticker


def test_ticks_do_not_drift_and_do_not_burst_after_a_stall():
    ticker = Ticker()
    ticker.run(100, now=0)
    for _ in range(599):
        ticker.count(ticker.due + 0.010)
    assert ticker.due == pytest.approx(60)
    ticker.count(65)
    assert ticker.due == pytest.approx(65.1)
