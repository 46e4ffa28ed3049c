"""A brain that the event loop can ask without being held up by it."""

import asyncio
import math
import signal
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from ...brains.directions import Direction
from ...match.player import Moment
from ...players.console import Console
from ...players.process.attended import AbandonedError, AttendedBrain
from ...players.python_file import PythonFile

SAFE_MOVE_SENT = "A safe move is sent instead."
# A move that is this late is taken to be endless. By then, its author has been shown the line.
ENDLESS_S = 3


class Thinker:
    """The brain loads at once, in its own process. One thread does all the waiting for it."""

    def __init__(self, brain: PythonFile, console: Console, now: Callable[[], float]) -> None:
        self._player = AttendedBrain(brain, console, seed=None, after_a_fault=SAFE_MOVE_SENT)
        self._console = console
        self._now = now
        self._endless_at = math.inf
        self._thread = ThreadPoolExecutor(max_workers=1)
        self.loading = self._thread.submit(self._player.start)  # may end in MistakeError

    @property
    def is_stuck(self) -> bool:
        return self._now() > self._endless_at

    async def wait_until_loaded(self) -> None:
        """Return when loading is over. If it has failed, the first move tries again."""
        await asyncio.wrap_future(self._thread.submit(self.loading.exception))

    async def move(self, moment: Moment) -> Direction | None:
        """Return None if the brain fails. A move that is cancelled before its turn is not asked."""
        return await asyncio.wrap_future(self._thread.submit(self._think, moment))

    def close(self) -> None:
        """End the brain's process soon, whatever it is doing. Python waits for that at exit."""
        self._player.abandon()
        self._thread.submit(self._player.close)
        self._thread.shutdown(wait=False)

    def _think(self, moment: Moment) -> Direction | None:
        self._endless_at = self._now() + moment.game.tick_ms / 1000 + ENDLESS_S
        try:
            return self._ask(moment)
        except AbandonedError:
            return None
        except OSError as error:
            self._console.complain(f"The brain could not be started: {error}. {SAFE_MOVE_SENT}")
            return None
        except KeyboardInterrupt:  # its author has quit the debugger
            signal.raise_signal(signal.SIGINT)
            return None
        finally:
            self._endless_at = math.inf

    def _ask(self, moment: Moment) -> Direction | None:
        # A player gives None both to go straight on and when it has failed.
        answers_before = self._player.conduct.answers
        self._player.ask(moment)
        move = self._player.answer()
        if self._player.conduct.answers == answers_before:
            return None
        return move or moment.game.direction
