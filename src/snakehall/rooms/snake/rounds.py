"""A timed round: its countdown, play and podium, and the replay of them."""

import math
from collections.abc import Collection, Iterable, Mapping

from msgspec import Struct, field

from ...games.snake.engine import Outcome
from ...games.snake.ranking import ranks_by, score_merit
from ...games.snake.rules import SnakeRules
from ...names import name_key
from ...replays.files import VERSION, Header
from ...replays.recorder import Recorder
from ...replays.state import LEADERS, Event, Phase, RoundClock
from ...results import Placing, Result
from ..effects import ReplayLines
from ..forgetting import least_deserving
from ..seat import Seat
from .frames import SnakeFrame

PODIUM_MS = 10_000
_MAX_GONE = 256  # a round remembers this many players who have left without scoring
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
    """A round's time passes by the tick, so a pause or a restart of the server takes none of it."""

    id: str
    seconds: float  # of play
    left_ms: int  # of this phase
    phase: Phase = "countdown"
    tallies: dict[str, RoundScore] = field(default_factory=dict)  # by a name's key

    def __post_init__(self) -> None:
        # A round that was saved may have its keys from an older `name_key`.
        for old_key, score in list(self.tallies.items()):
            key = name_key(score.name)
            if key not in self.tallies:
                self.tallies[key] = self.tallies.pop(old_key)

    def score_of(self, seat: Seat) -> RoundScore:
        """Return a seat's score, first entering its name in the round if it is new."""
        key = name_key(seat.name)
        if key not in self.tallies:
            self.tallies[key] = RoundScore(seat.name, bot=bool(seat.join.bot))
        return self.tallies[key]

    def note_coming(self, seat: Seat) -> None:
        """Give a seat the crowns that its name has in this round, whatever seat won them."""
        if self.phase == "over" and name_key(seat.name) not in self.tallies:
            return
        score = self.score_of(seat)
        score.gone = False
        seat.crowns = score.crowns

    def note_leaving(self, seat: Seat, now: float) -> str | None:
        """Mark a name as gone. If one is forgotten to make room for it, return that one's key."""
        if self.phase == "over":
            return None
        score = self.score_of(seat)
        score.gone = True
        score.address = seat.address
        score.played_s += now - seat.taken_at
        return self._forget_if_too_many()

    def note_renaming(self, seat: Seat, old_key: str) -> None:
        if score := self.tallies.pop(old_key, None):
            score.name = seat.name
            self.tallies[name_key(seat.name)] = score

    def count(self, outcome: Outcome, seats: Mapping[int, Seat]) -> None:
        for id in outcome.winners:
            self.score_of(seats[id]).crowns += 1
        for id in outcome.fed:
            self.score_of(seats[id]).food += 1
        for id in outcome.deaths:
            self.score_of(seats[id]).deaths += 1

    def run_clock(self, elapsed_ms: int) -> bool:
        """Let time pass. Return whether the play or the podium has now had its time."""
        self.left_ms -= elapsed_ms
        if self.left_ms <= 0 and self.phase == "countdown":
            self.phase = "playing"
            self.left_ms = round(self.seconds * 1000)
        return self.left_ms <= 0

    def end(self) -> Result:
        """Go on to the podium, and return the result with every name in it."""
        self.phase = "over"
        self.left_ms = PODIUM_MS
        return Result(self.id, rank(self.tallies.values()))

    def standings(self, hidden: Collection[str]) -> tuple[Placing, ...]:
        """Return the placings that the public sees. Hiding a name changes nobody's rank."""
        placings = rank(self.tallies.values())
        if not hidden:
            return placings
        return tuple(placing for placing in placings if name_key(placing.name) not in hidden)

    def clock(self, hidden: Collection[str]) -> RoundClock:
        standings = self.standings(hidden)
        return RoundClock(
            id=self.id,
            phase=self.phase,
            seconds_left=max(math.ceil(self.left_ms / 1000), 0),
            leaders=standings[:LEADERS],
            rest=standings[LEADERS:] if self.phase == "over" else (),
        )

    def _forget_if_too_many(self) -> str | None:
        forgettable = [score for score in self.tallies.values() if score.gone and not score.food]
        if len(forgettable) <= _MAX_GONE:
            return None
        forgotten = least_deserving(forgettable, lambda score: (score.played_s,))
        key = name_key(forgotten.name)
        del self.tallies[key]
        return key


def rank(tallies: Iterable[RoundScore]) -> tuple[Placing, ...]:
    """Return the placings, best first. Equal scores share a rank."""
    scores = list(tallies)
    merits = {}
    for index, score in enumerate(scores):
        merits[index] = score_merit(score.crowns, score.food, score.deaths)
    placings = []
    for index, place in ranks_by(merits).items():
        score = scores[index]
        placing = Placing(
            rank=place,
            name=score.name,
            crowns=score.crowns,
            food=score.food,
            deaths=score.deaths,
            bot=score.bot,
        )
        placings.append(placing)
    return tuple(placings)


def respawn_wait_ticks(rules: SnakeRules) -> int:
    """Return how long the dead wait in a round.

    The wait is the usual way to the nearest food, which is all that a lucky new place could save.
    """
    # Two random cells are a third of the width and a third of the height apart, on average.
    way_to_any_cell = (rules.board_width + rules.board_height) / 3
    way_to_food = way_to_any_cell / math.sqrt(max(rules.food_count, 1))
    return max(math.ceil(way_to_food), _SHORTEST_WAIT_TICKS)


class RoundReplays:
    """Records each of a room's rounds, from its countdown to the first frame of its podium."""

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
        events = [event for event in frame.events if isinstance(event, Event)]
        self._recorder.note(frame.state, events)
        lines.messages.extend(self._recorder.take_lines())
        self._round_id = lines.id if goes_on else None
        return [lines]
