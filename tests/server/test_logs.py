import logging

from snakehall.server.logs import BURST_LINES, Throttle
from snakehall.wording.quoting import printable
from tests.fake_clock import FakeClock


def line(number):
    return logging.LogRecord("snakehall", logging.WARNING, "file", number, "text", (), None)


def test_a_flood_of_one_kind_is_counted_and_hides_no_other():
    clock = FakeClock()
    throttle = Throttle(clock.now)
    assert sum(throttle.filter(line(1)) for _ in range(BURST_LINES + 70)) == BURST_LINES
    assert throttle.filter(line(2))
    clock.advance(1)
    assert throttle.filter(later := line(1)) and "70 more" in later.msg


def test_text_cannot_forge_a_line_or_drive_the_terminal():
    assert printable("é\n\x1b[2J\u202e") == r"é\u000a\u001b[2J\u202e"
