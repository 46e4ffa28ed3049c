"""Where a brain's author is looking."""

import re
import sys
import time
from contextlib import AbstractContextManager, nullcontext
from threading import Lock

from ..wording.quoting import printable

_QUIET_S = 10


class Console:
    """A plain terminal."""

    captures = False  # whether `show` gets what a brain prints, or that goes out by itself

    def __init__(self, stdout: int | None = None) -> None:
        self.stdout = stdout  # the descriptor that a brain prints to, if not our own
        self._told_at: dict[str, float] = {}
        self._complaining = Lock()  # several players' threads may share a console

    def show(self, text: str) -> None:
        lines = "\n".join(map(printable, text.splitlines()))
        # In one write, or another thread's text could come before the end of the line.
        print(f"{lines}\n", end="", file=sys.stderr, flush=True)

    def complain(self, problem: str) -> None:
        """Show a problem, unless it has been shown lately with these or other times in it."""
        now = time.monotonic()
        without_times = re.sub(r"\d+ ms", "", problem)
        with self._complaining:
            self._told_at = {told: at for told, at in self._told_at.items() if now - at <= _QUIET_S}
            if without_times in self._told_at:
                return
            self._told_at[without_times] = now
        self.show(problem)

    def lend_terminal(self) -> AbstractContextManager[object]:
        """Let a debugger have the terminal for a while."""
        return nullcontext()
