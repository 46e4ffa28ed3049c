"""One match between entrants, which moves on once they have all answered."""

import itertools
import math
import random
from collections.abc import Callable, Mapping, Sequence

from ...match.match import Match
from ...messages import Message
from ...names import name_key
from ...players.house_bot import HouseBot
from ...replays.match_view import RecordedMatch
from ...replays.state import Death
from ..seats import Seat
from ..snake.messages import GameOver, GameStart, Turn
from .rules import ContestRules

# Turns in which it has answered, but not caught up, before it is taken to have skipped states.
_TURNS_TO_CATCH_UP = 2


class Entrant:
    """A turn with no `tick` may answer an earlier state, so the answers that it owes are counted.

    Otherwise one late answer would be taken for the next, and so on for ever.
    """

    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        self.key = name_key(seat.name)
        self.answered = False
        self._heard = False
        self._owed = self._turns_behind = 0

    def note_asked(self) -> None:
        self._turns_behind = 0 if self.answered else self._turns_behind + self._heard
        if self._turns_behind >= _TURNS_TO_CATCH_UP:
            self._owed = self._turns_behind = 0
        self._owed, self._heard, self.answered = self._owed + 1, False, False

    def note_turn(self, turn: Turn, tick: int | None) -> bool:
        """Whether it counts for the present tick."""
        if turn.tick is not None and turn.tick != tick:
            return False
        self._owed = max(self._owed - 1, 0) if turn.tick is None else 0
        self._heard, self.answered = True, not self._owed
        return True

    @property
    def silent(self) -> bool:
        return not self._heard


Tell = Callable[[Seat, Message], None]


class LiveGame:
    """Carries a Match to and from its entrants. A snake with no connection goes straight on."""

    def __init__(
        self,
        id: str,
        rules: ContestRules,
        entrants: Sequence[Entrant],
        bots: Mapping[str, str],
        first_tick: int,
        chance: random.Random,
        tell: Tell,
    ) -> None:
        """`bots` has the kind of each house bot in it, by name."""
        names_by_id = _give_ids(entrants, list(bots))
        names = list(names_by_id.values())
        self.id = id
        self.match = Match(rules, names, chance.getrandbits(63), move_ms=rules.move_ms)
        self.view = RecordedMatch(self.match, bots, list(names_by_id), first_tick)
        self.pace_s = rules.min_move_ms / 1000  # the shortest turn
        self.due = math.inf
        # These go by the keys of the snakes' names.
        self.names = {name_key(name): name for name in names}
        self.seat_ids = {entrant.key: entrant.seat.id for entrant in entrants}
        self.present = {entrant.key: entrant for entrant in entrants}  # alive and connected
        self.late_moves = dict.fromkeys(self.names, 0)
        self._bots = {name: HouseBot(kind, chance) for name, kind in bots.items()}
        self._move_s = rules.move_ms / 1000
        self._tell = tell

    def start(self, now: float) -> None:
        for entrant in list(self.present.values()):
            self.welcome(entrant)
        self.restart_clock(now)

    def welcome(self, entrant: Entrant) -> None:
        """Tell an entrant of this game: at the start, or when it has come back to its seat."""
        self.present[entrant.key] = entrant
        self._tell(entrant.seat, GameStart(self.id, self.match.names, self.match.move_ms))
        self._ask(entrant)

    def hear(self, entrant: Entrant, turn: Turn) -> None:
        counts = entrant.note_turn(turn, self.view.state.tick)
        if counts and self.present.get(entrant.key) is entrant:
            self.match.steer(self.names[entrant.key], turn.direction, turn.queued)
            self.reckon()

    def lose(self, key: str) -> None:
        """Stop waiting for an entrant whose connection has gone."""
        self.present.pop(key, None)
        self.reckon()

    def restart_clock(self, now: float) -> None:
        self._asked_at = now
        self.reckon()

    def reckon(self) -> None:
        """Work out when the next step is due."""
        wait_s = self.pace_s
        for entrant in self.present.values():
            if not entrant.answered:
                wait_s = max(wait_s, self._move_s)
                break
        self.due = self._asked_at + wait_s

    def step(self, now: float) -> list[str]:
        """Play one tick, and return the keys of those for whom the game is now over."""
        match = self.match
        for key, entrant in self.present.items():
            if entrant.silent:
                self.late_moves[key] += 1
        match.step(match.ask(self._bots) if self._bots else {})
        self.view.refresh()
        out = list(match.deaths)
        if match.over:
            out += filter(match.is_alive, match.names)
        if out:
            self._tell_of_endings(out)
        for entrant in self.present.values():
            self._ask(entrant)
        self.restart_clock(now)
        return [name_key(name) for name in out]

    def call_off(self) -> None:
        """End it early. It counts for nothing, but everyone in it hears that it is over."""
        ranks = self.match.result().ranks
        for key, entrant in self.present.items():
            self._tell(entrant.seat, GameOver(self.id, ranks[self.names[key]]))

    def _tell_of_endings(self, names: list[str]) -> None:
        for event in self.view.events:
            if isinstance(event, Death):
                for hearer in self.present.values():
                    self._tell(hearer.seat, event)
        ranks = self.match.result().ranks
        for name in names:
            entrant = self.present.pop(name_key(name), None)
            if entrant is None:
                continue
            self._tell(entrant.seat, GameOver(self.id, ranks[name]))
            if self.match.is_alive(name):
                entrant.note_asked()  # a program that knows nothing of games will answer
            self._tell(entrant.seat, self.view.state)

    def _ask(self, entrant: Entrant) -> None:
        entrant.note_asked()
        self._tell(entrant.seat, self.view.state)


def _give_ids(entrants: Sequence[Entrant], bots: Sequence[str]) -> dict[int, str]:
    """Return the names by rising id. An entrant's is its seat's, and a bot takes a spare one."""
    names = {entrant.seat.id: entrant.seat.name for entrant in entrants}
    spare_ids = (id for id in itertools.count() if id not in names)
    names |= dict(zip(spare_ids, bots, strict=False))
    return dict(sorted(names.items()))
