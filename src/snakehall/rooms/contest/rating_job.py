"""Fitting the ladder's ratings between turns, a little at a time."""

import math
from collections.abc import Iterator
from itertools import islice

from .ladder import Ladder

_STEPS_AT_A_TIME = 150
_BETWEEN_STEPS_S = 0.01
_SHORTEST_REST_S = 0.5
_REST_PER_GAME_S = 0.001  # a larger ladder takes longer to fit, and is fitted less often


class RatingJob:
    def __init__(self, ladder: Ladder) -> None:
        self.due = math.inf
        self._ladder = ladder
        self._steps: Iterator[None] | None = None
        self._stale = False
        self._rested_at = 0.0

    def note_change(self, now: float) -> None:
        self._stale = True
        if self._steps is None:
            self.due = max(now, self._rested_at)

    def work(self, now: float) -> bool:
        """Whether the ladder has new rows."""
        if self._steps is None:
            self._steps, self._stale = self._ladder.rate_in_steps(), False
        if len(list(islice(self._steps, _STEPS_AT_A_TIME))) == _STEPS_AT_A_TIME:
            self.due = now + _BETWEEN_STEPS_S
            return False
        self._steps = None
        self._rested_at = now + _SHORTEST_REST_S + _REST_PER_GAME_S * len(self._ladder.games)
        self.due = self._rested_at if self._stale else math.inf
        return True
