"""Which programs play next on the ladder.

A newcomer is on trial, and so is a program that sits out. It plays the house bots alone, so that
it waits for nobody, and nobody waits for it. The others meet each other. Nobody is rated against a
program, so each game keeps a place for a house bot.
"""

import math
from collections import deque
from itertools import permutations

# How long to wait for more entrants to come free, before house bots take the empty places.
FILL_AFTER_S = 2.0
# How long to wait for a wider choice of opponents, or for newcomers if everyone is waiting already.
CHOOSE_AFTER_S = 0.3
_REMEMBERED_OPPONENTS = 24


class Matchmaker:
    """Queues the entrants who are free, and makes heats of `size` from them."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._waiting: dict[str, float] = {}  # since when each has waited, longest first
        self._on_trial: set[str] = set()
        self._opponents: dict[str, deque[str]] = {}  # the latest of each who is not on trial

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

    def waiting(self) -> list[str]:
        return list(self._waiting)

    def empty_queue(self) -> None:
        self._waiting.clear()

    def due(self, has_bots: bool, has_guests: bool) -> float:
        """Return when the next heat should start, given whether house bots and entries can play."""
        if not self._waiting:
            return math.inf
        on_trial, others = self._queues(has_bots)
        return min(self._trial_due(on_trial), self._heat_due(others, has_bots, has_guests))

    def take_heat(self, has_bots: bool, has_guests: bool) -> tuple[list[str], bool]:
        """Take a heat's programs out of the queue. Return them, and whether it is a trial."""
        on_trial, others = self._queues(has_bots)
        is_a_trial = self._trial_due(on_trial) <= self._heat_due(others, has_bots, has_guests)
        if is_a_trial:
            entrants = on_trial[:1]
        else:
            entrants = self._pick_entrants(others, self._places(has_bots, has_guests), has_bots)
        for member in entrants:
            del self._waiting[member]
        return entrants, is_a_trial

    def _places(self, has_bots: bool, has_guests: bool) -> int:
        """Return how many programs a heat has. It has an entry too, if two programs still fit."""
        places = self._size - 1 if has_bots else self._size
        return places - 1 if has_guests and places > 2 else places

    def _queues(self, has_bots: bool) -> tuple[list[str], list[str]]:
        """Split those who wait into the ones on trial and the others. A trial needs house bots."""
        on_trial = []
        others = []
        for member in self._waiting:
            if has_bots and member in self._on_trial:
                on_trial.append(member)
            else:
                others.append(member)
        return on_trial, others

    def _trial_due(self, queue: list[str]) -> float:
        return self._waiting[queue[0]] + CHOOSE_AFTER_S if queue else math.inf

    def _heat_due(self, queue: list[str], has_bots: bool, has_guests: bool) -> float:
        fewest = 1 if has_bots or has_guests else 2
        if len(queue) < fewest:
            return math.inf
        places = self._places(has_bots, has_guests)
        since = self._waiting[queue[0]]
        could_come = len(self._opponents) + (0 if has_bots else len(self._on_trial))
        fills_a_heat = len(queue) >= places
        fills_two_heats = len(queue) >= 2 * places
        everyone_waits = len(queue) >= could_come
        if fills_two_heats or (fills_a_heat and everyone_waits):
            return since
        if fills_a_heat or everyone_waits:
            return since + CHOOSE_AFTER_S
        return since + FILL_AFTER_S

    def _pick_entrants(self, queue: list[str], places: int, has_bots: bool) -> list[str]:
        """Start with whoever has waited longest, and add those who have met the heat least."""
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
