"""A timed round: a countdown, play, and a podium."""

import math
from collections.abc import Iterable, Mapping

from msgspec import Struct, field

from ...games.snake.engine import Outcome
from ..names import name_key
from ..results import Placing, Result
from ..seats import Seat
from .frames import Phase, RoundClock

PODIUM_MS = 10_000
LEADERS = 10
# Past this many, a newcomer who leaves without scoring is forgotten.
_KEPT_TALLIES = 256


class RoundScore(Struct):
    name: str
    bot: bool
    crowns: int = 0
    food: int = 0
    deaths: int = 0

    @property
    def merit(self) -> tuple[int, int, int]:
        """The tie-breaks: most crowns, then most food, then fewest deaths."""
        return self.crowns, self.food, -self.deaths


class Round(Struct):
    """Its time passes by the tick, so a pause or a restart of the server takes none of it."""

    id: str
    seconds: float
    left_ms: int
    phase: Phase = "countdown"
    tallies: dict[str, RoundScore] = field(default_factory=dict)

    def __post_init__(self) -> None:
        """One that was saved may have its keys from an older `name_key`."""
        for old, score in list(self.tallies.items()):
            if (key := name_key(score.name)) not in self.tallies:
                self.tallies[key] = self.tallies.pop(old)

    def score_of(self, seat: Seat) -> RoundScore:
        return self.tallies.setdefault(
            name_key(seat.name), RoundScore(seat.name, bool(seat.join.bot))
        )

    def count(self, outcome: Outcome, seats: Mapping[int, Seat]) -> None:
        for id in outcome.winners:
            self.score_of(seats[id]).crowns += 1
        for id in outcome.fed:
            self.score_of(seats[id]).food += 1
        for id in outcome.deaths:
            self.score_of(seats[id]).deaths += 1

    def note_leaving(self, seat: Seat) -> None:
        tally = self.tallies.get(key := name_key(seat.name))
        if tally and not tally.food and len(self.tallies) > _KEPT_TALLIES:
            del self.tallies[key]

    def run_clock(self, elapsed_ms: int) -> bool:
        """True when the play or the podium has had its time."""
        self.left_ms -= elapsed_ms
        if self.left_ms <= 0 and self.phase == "countdown":
            self.phase, self.left_ms = "playing", round(self.seconds * 1000)
        return self.left_ms <= 0

    def end(self) -> Result:
        self.phase, self.left_ms = "over", PODIUM_MS
        return Result(self.id, rank(self.tallies.values()))

    def clock(self) -> RoundClock:
        seconds_left = max(math.ceil(self.left_ms / 1000), 0)
        return RoundClock(self.id, self.phase, seconds_left, rank(self.tallies.values())[:LEADERS])


def rank(tallies: Iterable[RoundScore]) -> tuple[Placing, ...]:
    """Equal merit shares a rank."""
    placings: list[Placing] = []
    merit = None
    for place, t in enumerate(sorted(tallies, key=lambda t: t.merit, reverse=True), 1):
        shared = placings[-1].rank if t.merit == merit else place
        placings.append(Placing(shared, t.name, t.crowns, t.food, t.deaths, t.bot))
        merit = t.merit
    return tuple(placings)
