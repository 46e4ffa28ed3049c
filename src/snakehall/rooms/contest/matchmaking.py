"""Who plays next on the ladder."""

import math
from collections import Counter
from collections.abc import Sequence

from ...ratings.heats import Meetings, note_meeting, pick_heat

# How long to wait for more entrants to come free, before house bots take the empty places.
FILL_AFTER_S = 2.0
# How long to wait for a wider choice of opponents, or for newcomers if everyone is waiting already.
CHOOSE_AFTER_S = 0.3
_MOST_MEETINGS = 100_000  # pairs of names; past this, the count of who has met starts afresh


class Matchmaker:
    """Queues the entrants who are free, and makes heats of `size` from them."""

    def __init__(self, size: int) -> None:
        self.waiting: dict[str, float] = {}  # since when each key has waited, longest first
        self._size = size
        self._met: Meetings = Counter()

    def due(self, present: int, bots: int) -> float:
        """Return when the next heat should start, given how many entrants and bots there are."""
        waiting = len(self.waiting)
        if not waiting or waiting + bots < 2:
            return math.inf
        since = next(iter(self.waiting.values()))
        fills_a_heat = waiting >= self._size
        fills_two_heats = waiting >= 2 * self._size
        everyone_waits = waiting >= present
        if fills_two_heats or (fills_a_heat and everyone_waits):
            return since
        if fills_a_heat or everyone_waits:
            return since + CHOOSE_AFTER_S
        return since + FILL_AFTER_S

    def take_heat(self, bots: Sequence[str]) -> list[str]:
        """Take a heat's keys out of the queue, and fill its empty places with house bots."""
        entrants = pick_heat(list(self.waiting), self._size, self._met)
        for key in entrants:
            del self.waiting[key]
        heat = pick_heat(bots, self._size, self._met, entrants)
        if len(self._met) > _MOST_MEETINGS:
            self._met.clear()
        note_meeting(heat, self._met)
        return heat
