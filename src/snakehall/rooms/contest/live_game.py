"""One match between entrants, which moves on once they have all answered."""

import math
import random
from collections.abc import Callable, Mapping, Sequence, Set

from ...match.match import Match
from ...messages import Message
from ...names import name_key
from ...players.house_bot import HouseBot
from ...replays.match_view import RecordedMatch
from ...replays.state import Death
from ..seat import Seat
from ..snake.messages import GameOver, GameStart, Turn
from .answering import Answering
from .keys import with_new_key, with_new_member
from .rules import ContestRules

Tell = Callable[[Seat, Message], None]

_SEED_BITS = 63


class Entrant(Answering):
    """One connected entrant."""

    def __init__(self, seat: Seat) -> None:
        super().__init__()
        self.seat = seat
        self.key = name_key(seat.name)
        self.has_moved = False  # it has sent a turn in time, in any game
        self.sitting_out = False  # it sent no turn in its last game, and has sent none since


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
        """Lay out the board. `bots` has the kind of each house bot in the game, by name."""
        names_by_id = _give_ids(entrants, list(bots))
        names = list(names_by_id.values())
        self.id = id
        seed = chance.getrandbits(_SEED_BITS)
        self.match = Match(rules, names, seed, move_ms=rules.move_ms)
        self.view = RecordedMatch(self.match, bots, ids=list(names_by_id), first_tick=first_tick)
        self.pace_s = rules.min_move_ms / 1000  # the shortest turn
        self.due = math.inf
        self.last_tick = rules.max_ticks
        self.over = False  # the match has ended or reached that tick, or only house bots are left
        # These go by key. A snake keeps the name that it began with, even if its entrant does not.
        self.names = {name_key(name): name for name in names}
        self.seat_ids = {entrant.key: entrant.seat.id for entrant in entrants}
        self.present = {entrant.key: entrant for entrant in entrants}  # alive and connected
        self.silent = set(self.present)  # those who have not yet sent a turn in time
        self.late_moves = dict.fromkeys(self.names, 0)
        self._bots = {name: HouseBot(kind, chance) for name, kind in bots.items()}
        self._move_s = rules.move_ms / 1000
        self._asked_at = math.inf
        self._tell = tell

    @property
    def is_unplayed(self) -> bool:
        """Tell whether every entrant has stayed silent."""
        return len(self.silent) == len(self.seat_ids)

    def key_of(self, snake_name: str) -> str:
        return next(key for key, name in self.names.items() if name == snake_name)

    def has_any_of(self, keys: Set[str]) -> bool:
        """Tell whether any of these is an entrant's name, or one that a snake is shown under."""
        return any(key in keys or name_key(name) in keys for key, name in self.names.items())

    def change_key(self, old: str, new: str) -> None:
        self.names = with_new_key(self.names, old, new)
        self.seat_ids = with_new_key(self.seat_ids, old, new)
        self.present = with_new_key(self.present, old, new)
        self.silent = with_new_member(self.silent, old, new)
        self.late_moves = with_new_key(self.late_moves, old, new)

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
            self.silent.discard(entrant.key)
            entrant.has_moved = True
            entrant.sitting_out = False
            self.update_due()

    def lose(self, key: str) -> None:
        """Stop waiting for an entrant whose connection has gone."""
        self.present.pop(key, None)
        self.update_due()

    def restart_clock(self, now: float) -> None:
        self._asked_at = now
        self.update_due()

    def update_due(self) -> None:
        """Wait only for the shortest turn if everyone has answered, and else for `move_ms`."""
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
            if not entrant.heard:
                self.late_moves[key] += 1
        bot_moves = match.ask(self._bots) if self._bots else {}
        match.step(bot_moves)
        self.view.refresh()
        finished = list(match.deaths)
        if match.over or match.tick >= self.last_tick:
            finished += [name for name in match.names if match.is_alive(name)]
            self.over = True
        elif finished:
            self.over = not any(map(self._is_alive, self.seat_ids))
        if finished:
            self._tell_of_deaths()
            self._dismiss(finished)
        for entrant in self.present.values():
            self._ask(entrant)
        self.restart_clock(now)
        return [self.key_of(name) for name in finished]

    def call_off(self) -> None:
        """End the game early. It counts for nothing, but everyone in it hears that it is over."""
        ranks = self.match.result().ranks
        for key, entrant in self.present.items():
            self._tell(entrant.seat, GameOver(self.id, ranks[self.names[key]]))

    def _is_alive(self, key: str) -> bool:
        return self.match.is_alive(self.names[key])

    def _tell_of_deaths(self) -> None:
        for event in self.view.events:
            if isinstance(event, Death):
                for entrant in self.present.values():
                    self._tell(entrant.seat, event)

    def _dismiss(self, names: list[str]) -> None:
        """Send these entrants their ranks and a last state, and stop waiting for them."""
        ranks = self.match.result().ranks
        for name in names:
            entrant = self.present.pop(self.key_of(name), None)
            if entrant is None:
                continue
            entrant.sitting_out = entrant.key in self.silent
            self._tell(entrant.seat, GameOver(self.id, ranks[name], entrant.sitting_out))
            if self.match.is_alive(name):
                entrant.note_asked()  # a program that knows nothing of games will answer
            self._tell(entrant.seat, self.view.state)

    def _ask(self, entrant: Entrant) -> None:
        entrant.note_asked()
        self._tell(entrant.seat, self.view.state)


def _give_ids(entrants: Sequence[Entrant], bots: Sequence[str]) -> dict[int, str]:
    """Return the names by rising id. An entrant's is its seat's, and a bot takes a spare one."""
    names = {entrant.seat.id: entrant.seat.name for entrant in entrants}
    spare_id = 0
    for bot in bots:
        while spare_id in names:
            spare_id += 1
        names[spare_id] = bot
    return dict(sorted(names.items()))
