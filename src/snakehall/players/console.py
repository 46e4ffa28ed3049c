"""Where a brain's author is looking."""

import math
import re
import sys
import time
from contextlib import AbstractContextManager, nullcontext

from ..quoting import printable


class Console:
    """A plain terminal."""

    captures = False  # whether `show` gets what the brain prints, or that goes out by itself

    def __init__(self, stdout: int | None = None) -> None:
        self.stdout = stdout  # where that is, if not our own
        self._told_at: dict[str, float] = {}

    def show(self, text: str) -> None:
        print("\n".join(map(printable, text.splitlines())), file=sys.stderr, flush=True)

    def complain(self, problem: str) -> None:
        """The same problem, figures aside, is shown once in ten seconds."""
        kind, now = re.sub(r"\d+ ms", "", problem), time.monotonic()
        if now - self._told_at.get(kind, -math.inf) > 10:
            self._told_at = {k: at for k, at in self._told_at.items() if now - at <= 10} | {
                kind: now
            }
            self.show(problem)

    def lend_terminal(self) -> AbstractContextManager[object]:
        return nullcontext()
