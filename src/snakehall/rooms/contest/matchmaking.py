"""Who plays next on the ladder."""

import math
from collections import Counter
from collections.abc import Sequence

from ...ratings.heats import Meetings, note_meeting, pick_heat

# For more entrants to come free, before house bots take the empty places.
FILL_AFTER_S = 2.0
# For a wider choice of opponents, or for newcomers when everyone is waiting already.
CHOOSE_AFTER_S = 0.3
_MOST_MEETINGS = 100_000


class Matchmaker:
    def __init__(self, size: int) -> None:
        self.waiting: dict[str, float] = {}  # since when, longest first
        self._size = size
        self._met: Meetings = Counter()

    def due(self, present: int, bots: int) -> float:
        waiting = len(self.waiting)
        if not waiting or waiting + bots < 2:
            return math.inf
        since = next(iter(self.waiting.values()))
        if waiting >= max(self._size, min(2 * self._size, present)):
            return since
        return since + (CHOOSE_AFTER_S if waiting >= min(self._size, present) else FILL_AFTER_S)

    def take_heat(self, bots: Sequence[str]) -> list[str]:
        heat = pick_heat(list(self.waiting), self._size, self._met)
        for key in heat:
            del self.waiting[key]
        heat = pick_heat(bots, self._size, self._met, heat)
        if len(self._met) > _MOST_MEETINGS:
            self._met.clear()
        note_meeting(heat, self._met)
        return heat
