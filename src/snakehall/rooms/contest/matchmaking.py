"""Who plays next on the ladder.

A newcomer is on trial, and so is an entrant that sits out. It plays the house bots alone, so that
it waits for nobody, and nobody waits for it. The others meet each other, and house bots take the
places that stay empty.
"""

import math
from collections import deque
from collections.abc import Callable, Sequence
from itertools import permutations
from statistics import fmean

# How long to wait for more entrants to come free, before house bots take the empty places.
FILL_AFTER_S = 2.0
# How long to wait for a wider choice of opponents, or for newcomers if everyone is waiting already.
CHOOSE_AFTER_S = 0.3
HOUSE_BOT_EVERY = 4  # at least one heat in this many has one, which ties the ratings to theirs
_REMEMBERED_OPPONENTS = 24


class Matchmaker:
    """Queues the entrants who are free, and makes heats of `size` from them."""

    def __init__(self, size: int, rating_of: Callable[[str], float]) -> None:
        self._size = size
        self._rating_of = rating_of
        self._waiting: dict[str, float] = {}  # since when each has waited, longest first
        self._on_trial: set[str] = set()
        self._opponents: dict[str, deque[str]] = {}  # the latest of each who is not on trial
        self._heats_without_house = 0

    def add(self, member: str, on_trial: bool, now: float) -> None:
        self._waiting.setdefault(member, now)
        if on_trial:
            self._on_trial.add(member)
            self._opponents.pop(member, None)
        else:
            self._on_trial.discard(member)
            self._opponents.setdefault(member, deque(maxlen=_REMEMBERED_OPPONENTS))

    def remove(self, member: str) -> None:
        self._waiting.pop(member, None)
        self._on_trial.discard(member)
        self._opponents.pop(member, None)

    def empty_queue(self) -> None:
        self._waiting.clear()

    def due(self, bots: Sequence[str]) -> float:
        """Return when the next heat should start, given the house bots that can play."""
        if not self._waiting:
            return math.inf
        on_trial, others = self._queues(bots)
        return min(self._trial_due(on_trial), self._heat_due(others, bots))

    def take_heat(self, bots: Sequence[str]) -> list[str]:
        """Take the next heat's entrants out of the queue, and add its house bots."""
        on_trial, others = self._queues(bots)
        if self._trial_due(on_trial) <= self._heat_due(others, bots):
            entrants = on_trial[:1]
        else:
            entrants = self._pick_entrants(others, has_bots=bool(bots))
        for member in entrants:
            del self._waiting[member]
        # A game tells most when it could go either way.
        level = fmean(map(self._rating_of, entrants))
        closest = sorted(bots, key=lambda bot: abs(self._rating_of(bot) - level))
        return entrants + closest[: self._size - len(entrants)]

    def _queues(self, bots: Sequence[str]) -> tuple[list[str], list[str]]:
        """Split those who wait into the ones on trial and the others. A trial needs house bots."""
        on_trial = []
        others = []
        for member in self._waiting:
            if bots and member in self._on_trial:
                on_trial.append(member)
            else:
                others.append(member)
        return on_trial, others

    def _trial_due(self, queue: list[str]) -> float:
        return self._waiting[queue[0]] + CHOOSE_AFTER_S if queue else math.inf

    def _heat_due(self, queue: list[str], bots: Sequence[str]) -> float:
        if not queue or len(queue) + len(bots) < 2:
            return math.inf
        since = self._waiting[queue[0]]
        could_come = len(self._opponents) if bots else len(self._opponents) + len(self._on_trial)
        fills_a_heat = len(queue) >= self._size
        fills_two_heats = len(queue) >= 2 * self._size
        everyone_waits = len(queue) >= could_come
        if fills_two_heats or (fills_a_heat and everyone_waits):
            return since
        if fills_a_heat or everyone_waits:
            return since + CHOOSE_AFTER_S
        return since + FILL_AFTER_S

    def _pick_entrants(self, queue: list[str], has_bots: bool) -> list[str]:
        """Start with whoever has waited longest, and add those who have met the heat least."""
        needs_house = has_bots and self._heats_without_house >= HOUSE_BOT_EVERY - 1
        places = self._size - 1 if needs_house else self._size
        heat = queue[:1]
        while len(heat) < places:
            candidates = [member for member in queue if member not in heat]
            if has_bots:
                candidates = [
                    member for member in candidates if not self._is_too_familiar(member, heat)
                ]
            if not candidates:
                break
            heat.append(min(candidates, key=lambda each: sum(self._meetings(each, heat))))

        self._heats_without_house = self._heats_without_house + 1 if len(heat) == self._size else 0
        for member, opponent in permutations(heat, 2):
            if member in self._opponents:
                self._opponents[member].append(opponent)
        return heat

    def _meetings(self, member: str, heat: list[str]) -> list[int]:
        """Count how often an entrant has lately met each one in a heat."""
        return [self._opponents.get(member, deque()).count(other) for other in heat]

    def _is_too_familiar(self, member: str, heat: list[str]) -> bool:
        """The last two in a game come free together, and would otherwise meet again and again."""
        fair_share = len(self._opponents[member]) / max(len(self._opponents) - 1, 1)
        return max(self._meetings(member, heat)) > fair_share + 1
