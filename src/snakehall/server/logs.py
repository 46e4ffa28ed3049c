"""The log: readable lines on stderr, which no client can flood, forge or block on."""

import logging
import queue
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from ..wording.quoting import printable

BURST_LINES = 500
LINES_PER_S = 10
_LINES_IN_A_TRACEBACK = 100
_MAX_QUEUED_LINES = 10_000


@dataclass
class _Allowance:
    lines: float
    counted_at: float
    dropped: int = 0  # since the last line that was let through

    def refill(self, now: float) -> None:
        earned = (now - self.counted_at) * LINES_PER_S
        self.lines = min(self.lines + earned, BURST_LINES)
        self.counted_at = now


class Throttle(logging.Filter):
    """Each place that logs has its own allowance, so a flood of one kind of line hides no other."""

    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._allowances: dict[tuple[str, int], _Allowance] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno == logging.DEBUG:
            return True  # asked for with --trace
        now = self._now()
        place = (record.pathname, record.lineno)
        allowance = self._allowances.setdefault(place, _Allowance(BURST_LINES, counted_at=now))
        allowance.refill(now)
        cost = _LINES_IN_A_TRACEBACK if record.exc_info else 1
        if allowance.lines < cost:
            allowance.dropped += 1
            return False
        allowance.lines -= cost
        if allowance.dropped:
            record.msg = f"{record.msg} [and {allowance.dropped} more lines like this]"
            allowance.dropped = 0
        return True


class _LineFormatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        time_of_day = self.formatTime(record, "%H:%M:%S")
        label = "" if record.levelno < logging.WARNING else f"{record.levelname.lower()}: "
        return f"{time_of_day} {label}{printable(record.message)}"


class _BackgroundHandler(logging.Handler):
    """This writes from a thread, so that a paused terminal or a full pipe cannot stop the game."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: queue.Queue[str | None] = queue.Queue(maxsize=_MAX_QUEUED_LINES)
        self._writer = threading.Thread(target=self._write, name="log", daemon=True)
        self._writer.start()

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(queue.Full):
            self._lines.put_nowait(self.format(record))

    def close(self) -> None:
        with suppress(queue.Full):
            self._lines.put_nowait(None)
        self._writer.join(timeout=1)
        super().close()

    def _write(self) -> None:
        # Unbuffered, so that a blocked write holds no lock that the interpreter needs to exit.
        with open(sys.stderr.fileno(), "wb", buffering=0, closefd=False) as stderr:
            while (line := self._lines.get()) is not None:
                with suppress(OSError):
                    stderr.write(f"{line}\n".encode(sys.stderr.encoding, "backslashreplace"))


@contextmanager
def logging_to_stderr(trace: bool, threaded: bool = True) -> Iterator[None]:
    handler = _BackgroundHandler() if threaded else logging.StreamHandler()
    handler.setFormatter(_LineFormatter())
    handler.addFilter(Throttle())
    earlier_handlers = logging.root.handlers
    logging.root.handlers = [handler]
    logging.getLogger("snakehall").setLevel(logging.DEBUG if trace else logging.INFO)
    try:
        yield
    finally:
        logging.root.handlers = earlier_handlers
        handler.close()
