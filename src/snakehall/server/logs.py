"""The log: readable lines on stderr, which no client can flood, forge or block on."""

import logging
import queue
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from ..quoting import printable

BURST_LINES = 500
LINES_PER_S = 10


class Throttle(logging.Filter):
    """Each kind of line has its own allowance, so a flood of one kind hides no other."""

    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._kinds: dict[tuple[str, int], tuple[float, float, int]] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno == logging.DEBUG:
            return True  # asked for with --trace
        kind, now = (record.pathname, record.lineno), self._now()
        allowance, counted_at, dropped = self._kinds.get(kind, (BURST_LINES, now, 0))
        allowance = min(allowance + (now - counted_at) * LINES_PER_S, BURST_LINES)
        cost = 100 if record.exc_info else 1
        if allowance < cost:
            self._kinds[kind] = allowance, now, dropped + 1
            return False
        self._kinds[kind] = allowance - cost, now, 0
        if dropped:
            record.msg = f"{record.msg} [and {dropped} more lines like this]"
        return True


class _LineFormatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        label = "" if record.levelno < logging.WARNING else f"{record.levelname.lower()}: "
        return f"{self.formatTime(record, '%H:%M:%S')} {label}{printable(record.message)}"


class _BackgroundHandler(logging.Handler):
    """A terminal that is paused, or a pipe that nobody reads, must not stop the game."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: queue.Queue[str | None] = queue.Queue(maxsize=10_000)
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
    before, logging.root.handlers = logging.root.handlers, [handler]
    logging.getLogger("snakehall").setLevel(logging.DEBUG if trace else logging.INFO)
    try:
        yield
    finally:
        logging.root.handlers = before
        handler.close()
