"""A timed round: a countdown, play, and a podium."""

import math
from collections.abc import Collection, Iterable, Mapping

from msgspec import Struct, field

from ...games.snake.engine import Outcome
from ...games.snake.ranking import ranks_by, score_merit
from ...games.snake.rules import SnakeRules
from ...names import name_key
from ...replays.files import VERSION, Header
from ...replays.recorder import Recorder
from ...replays.state import LEADERS, Phase, RoundClock
from ...results import Placing, Result
from ..effects import ReplayLines
from ..forgetting import least_deserving
from ..seats import Seat
from .frames import SnakeFrame

PODIUM_MS = 10_000
# Of those who have left without scoring, a round remembers this many.
_MAX_GONE = 256
_SHORTEST_WAIT_TICKS = 5


class RoundScore(Struct):
    name: str
    bot: bool
    crowns: int = 0
    food: int = 0
    deaths: int = 0
    played_s: float = 0
    address: str = ""
    gone: bool = False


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

    def note_coming(self, seat: Seat) -> None:
        """A name has one count of crowns in a round, whatever has become of its seat."""
        if self.phase != "over" or name_key(seat.name) in self.tallies:
            score = self.score_of(seat)
            seat.crowns, score.gone = score.crowns, False

    def count(self, outcome: Outcome, seats: Mapping[int, Seat]) -> None:
        for id in outcome.winners:
            self.score_of(seats[id]).crowns += 1
        for id in outcome.fed:
            self.score_of(seats[id]).food += 1
        for id in outcome.deaths:
            self.score_of(seats[id]).deaths += 1

    def note_leaving(self, seat: Seat, now: float) -> str | None:
        """Returns the key of a name that is forgotten to make room."""
        if self.phase == "over":
            return None
        score = self.score_of(seat)
        score.gone, score.address = True, seat.address
        score.played_s += now - seat.taken_at
        gone = [each for each in self.tallies.values() if each.gone and not each.food]
        if len(gone) <= _MAX_GONE:
            return None
        key = name_key(least_deserving(gone, lambda each: (each.played_s,)).name)
        del self.tallies[key]
        return key

    def run_clock(self, elapsed_ms: int) -> bool:
        """True when the play or the podium has had its time."""
        self.left_ms -= elapsed_ms
        if self.left_ms <= 0 and self.phase == "countdown":
            self.phase, self.left_ms = "playing", round(self.seconds * 1000)
        return self.left_ms <= 0

    def end(self) -> Result:
        self.phase, self.left_ms = "over", PODIUM_MS
        return Result(self.id, rank(self.tallies.values()))

    def standings(self, hidden: Collection[str]) -> tuple[Placing, ...]:
        """For the public. The ranks stay those of the host's export."""
        placings = rank(self.tallies.values())
        return tuple(p for p in placings if name_key(p.name) not in hidden) if hidden else placings

    def clock(self, hidden: Collection[str]) -> RoundClock:
        seconds_left, standings = max(math.ceil(self.left_ms / 1000), 0), self.standings(hidden)
        rest = standings[LEADERS:] if self.phase == "over" else ()
        return RoundClock(self.id, self.phase, seconds_left, standings[:LEADERS], rest)


def rank(tallies: Iterable[RoundScore]) -> tuple[Placing, ...]:
    """List the best first. Those with equal scores share a rank."""
    scores = dict(enumerate(tallies))
    merits = {key: score_merit(each.crowns, each.food, each.deaths) for key, each in scores.items()}
    placings = []
    for key, place in ranks_by(merits).items():
        score = scores[key]
        placings.append(
            Placing(place, score.name, score.crowns, score.food, score.deaths, score.bot)
        )
    return tuple(placings)


def respawn_wait_ticks(rules: SnakeRules) -> int:
    """The usual way to the nearest food, which is all that a lucky new place could save."""
    way = (rules.board_width + rules.board_height) / 3 / math.sqrt(max(rules.food_count, 1))
    return max(math.ceil(way), _SHORTEST_WAIT_TICKS)


class RoundReplays:
    def __init__(self, room: str, rules: SnakeRules) -> None:
        self._room = room
        self._rules = rules
        self._round_id: str | None = None  # of the round that is being recorded
        self._recorder = Recorder()

    def record(self, frame: SnakeFrame) -> list[ReplayLines]:
        """Return what this frame adds to a replay, which outside a round is nothing."""
        clock = frame.state.status.round
        goes_on = clock is not None and clock.phase != "over"
        has_result = any(isinstance(event, Result) for event in frame.events)
        if self._round_id is not None:
            lines = ReplayLines(self._round_id, [], opens=False)
        elif clock and (goes_on or has_result):
            header = Header(VERSION, clock.id, self._room, self._rules)
            lines = ReplayLines(clock.id, [header], opens=True)
            self._recorder = Recorder()
        else:
            return []
        self._recorder.note(frame.state, frame.events)
        lines.messages.extend(self._recorder.take_lines())
        self._round_id = lines.id if goes_on else None
        return [lines]
