"""A timed round: its countdown, play and podium, and the replay of them."""

import math
from collections.abc import Mapping

from msgspec import Struct, field

from ...games.snake.engine import Outcome
from ...games.snake.ranking import ranks_by, score_merit
from ...games.snake.rules import SnakeRules
from ...replays.files import VERSION, CastMember, Header
from ...replays.recorder import Recorder
from ...replays.state import LEADERS, Event, Phase, RoundClock
from ...results import Placing, Result
from ..effects import ReplayLines
from ..forgetting import least_deserving
from ..roster import Roster
from ..seat import Seat
from ..seats import Seats
from .frames import SnakeFrame

PODIUM_MS = 10_000
_MAX_GONE = 256  # a round remembers this many players who have left without scoring
_SHORTEST_WAIT_TICKS = 5


class RoundScore(Struct):
    name: str  # it is shown only if the roster has none, as for a house bot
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
    tallies: dict[str, RoundScore] = field(default_factory=dict)  # by member

    def score_of(self, seat: Seat) -> RoundScore:
        """Return a seat's score, first entering its member in the round if she is new."""
        if seat.member not in self.tallies:
            self.tallies[seat.member] = RoundScore(seat.name, bot=bool(seat.join.bot))
        return self.tallies[seat.member]

    def note_coming(self, seat: Seat) -> None:
        """Give a seat the crowns that its member has in this round, whatever seat won them."""
        if self.phase == "over" and seat.member not in self.tallies:
            return
        score = self.score_of(seat)
        score.gone = False
        seat.crowns = score.crowns

    def note_leaving(self, seat: Seat, now: float) -> str | None:
        """Mark a member as gone. If another is forgotten to make room for her, return that one."""
        if self.phase == "over":
            return None
        score = self.score_of(seat)
        score.gone = True
        score.address = seat.address
        score.played_s += now - seat.taken_at
        return self._forget_if_too_many()

    def note_departure(self, member: str, roster: Roster) -> None:
        """Keep the last name of a member who is about to leave the roster."""
        if member in self.tallies:
            self.tallies[member].name = self._name_of(member, roster)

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

    def end(self) -> None:
        """Go on to the podium."""
        self.phase = "over"
        self.left_ms = PODIUM_MS

    def placings(self, roster: Roster) -> dict[str, Placing]:
        """Return each member's placing, the best first. Equal scores share a rank."""
        merits = {
            member: score_merit(score.crowns, score.food, score.deaths)
            for member, score in self.tallies.items()
        }
        placings = {}
        for member, place in ranks_by(merits).items():
            score = self.tallies[member]
            placings[member] = Placing(
                rank=place,
                name=self._name_of(member, roster),
                crowns=score.crowns,
                food=score.food,
                deaths=score.deaths,
                bot=score.bot,
            )
        return placings

    def standings(self, seats: Seats) -> tuple[Placing, ...]:
        """Return the placings that the public sees. Hiding a name changes nobody's rank."""
        placings = self.placings(seats.roster).values()
        return tuple(placing for placing in placings if not seats.is_removed(placing.name))

    def clock(self, seats: Seats) -> RoundClock:
        standings = self.standings(seats)
        return RoundClock(
            id=self.id,
            phase=self.phase,
            seconds_left=max(math.ceil(self.left_ms / 1000), 0),
            leaders=standings[:LEADERS],
            rest=standings[LEADERS:] if self.phase == "over" else (),
        )

    def _name_of(self, member: str, roster: Roster) -> str:
        person = roster.get(member)
        return person.name if person else self.tallies[member].name

    def _forget_if_too_many(self) -> str | None:
        forgettable = [score for score in self.tallies.values() if score.gone and not score.food]
        if len(forgettable) <= _MAX_GONE:
            return None
        forgotten = least_deserving(forgettable, lambda score: (score.played_s,))
        member = next(member for member, score in self.tallies.items() if score is forgotten)
        del self.tallies[member]
        return member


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

    def __init__(self, room: str, rules: SnakeRules, seats: Seats) -> None:
        self._room = room
        self._rules = rules
        self._seats = seats
        self._round_id: str | None = None  # of the round that is being recorded
        self._recorder = Recorder()
        self._cast: tuple[CastMember, ...] = ()
        self._seat_changes = -1  # what `seats.changes` was when the cast was last worked out

    def record(self, frame: SnakeFrame, round: Round | None) -> list[ReplayLines]:
        """Return what this frame adds to a replay, which outside a round is nothing."""
        goes_on = round is not None and round.phase != "over"
        has_result = any(isinstance(event, Result) for event in frame.events)
        if self._round_id is not None:
            lines = ReplayLines(self._round_id, [], opens=False)
        elif round and (goes_on or has_result):
            lines = ReplayLines(round.id, [], opens=True)
            self._seat_changes = -1
        else:
            return []

        has_new_cast = round is not None and self._update_cast(round)
        if lines.opens or has_new_cast:
            header = Header(VERSION, lines.id, self._room, self._rules, cast=self._cast)
            lines.messages.append(header)
            self._recorder = Recorder()
        events = [event for event in frame.events if isinstance(event, Event)]
        self._recorder.note(frame.state, events)
        lines.messages.extend(self._recorder.take_lines())
        self._round_id = lines.id if goes_on else None
        return [lines]

    def _update_cast(self, round: Round) -> bool:
        """Work out whose the round's names are, and return whether that has changed."""
        if self._seat_changes == self._seats.changes:
            return False
        self._seat_changes = self._seats.changes
        roster = self._seats.roster
        before = self._cast
        self._cast = tuple(
            CastMember(roster.name_of(member), member)
            for member in round.tallies
            if roster.is_protected(member)
        )
        return self._cast != before
