"""One match between entrants, which moves on once they have all answered."""

import math
import random
from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from ...match.match import Match
from ...match.result import Finish
from ...messages import Message
from ...players.house_bot import HouseBot
from ...replays.files import CastMember
from ...replays.match_view import RecordedMatch
from ...replays.state import Death
from ..seat import Seat
from ..snake.messages import GameOver, GameStart, Turn
from .answering import Answering
from .game_result import GameNote, GameResult
from .rules import ContestRules

Tell = Callable[[Seat, Message], None]

_SEED_BITS = 63


class Entrant(Answering):
    """One connected entrant."""

    def __init__(self, seat: Seat) -> None:
        super().__init__()
        self.seat = seat
        self.member = seat.member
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
        # These go by member, and a house bot goes by its name. A snake keeps the name that it began
        # with, even if its member does not.
        self._members = {name: name for name in names}
        self._members |= {entrant.seat.name: entrant.member for entrant in entrants}
        self.names = {member: name for name, member in self._members.items()}
        self.seat_ids = {entrant.member: entrant.seat.id for entrant in entrants}
        self.present = {entrant.member: entrant for entrant in entrants}  # alive and connected
        self.silent = set(self.present)  # those who have not yet sent a turn in time
        self.late_moves = dict.fromkeys(self.names, 0)
        self._start = GameStart(id, self.match.names, rules.move_ms, first_tick)
        self._bots = {name: HouseBot(kind, chance) for name, kind in bots.items()}
        self._move_s = rules.move_ms / 1000
        self._asked_at = math.inf
        self._tell = tell

    def result(self) -> GameResult:
        outcome = self.match.result()
        notes = {
            member: self._note_for(member, outcome.finishes[name])
            for member, name in self.names.items()
        }
        winner = None if outcome.winner is None else self._members[outcome.winner]
        is_unplayed = len(self.silent) == len(self.seat_ids)
        return GameResult(self.id, notes, winner, frozenset(self.silent), is_unplayed)

    def replay(self, room: str, title: str) -> list[Struct]:
        cast = tuple(CastMember(self.names[member], member) for member in self.seat_ids)
        return self.view.replay(self.id, room, self.view.take_lines(), title, cast)

    def start(self, now: float) -> None:
        for entrant in list(self.present.values()):
            self.welcome(entrant)
        self.restart_clock(now)

    def welcome(self, entrant: Entrant) -> None:
        """Tell an entrant of this game: at the start, or when it has come back to its seat."""
        self.present[entrant.member] = entrant
        self._tell(entrant.seat, self._start)
        self._ask(entrant)

    def hear(self, entrant: Entrant, turn: Turn) -> None:
        counts = entrant.note_turn(turn, self.view.state.tick)
        if counts and self.present.get(entrant.member) is entrant:
            self.match.steer(self.names[entrant.member], turn.direction, turn.queued)
            self.silent.discard(entrant.member)
            entrant.has_moved = True
            entrant.sitting_out = False
            self.update_due()

    def lose(self, member: str) -> None:
        """Stop waiting for an entrant whose connection has gone."""
        self.present.pop(member, None)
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
        """Play one tick, and return those for whom the game is now over."""
        match = self.match
        for member, entrant in self.present.items():
            if not entrant.heard:
                self.late_moves[member] += 1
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
        return [self._members[name] for name in finished]

    def call_off(self) -> None:
        """End the game early. It counts for nothing, but everyone in it hears that it is over."""
        ranks = self.match.result().ranks
        for member, entrant in self.present.items():
            self._tell(entrant.seat, GameOver(self.id, ranks[self.names[member]]))

    def _note_for(self, member: str, finish: Finish) -> GameNote:
        if finish.deaths:
            turns = finish.deaths[-1].tick
            last_alive = turns - 1
        else:
            turns = self.match.tick
            last_alive = turns
        return GameNote(
            id=self.id,
            rank=finish.rank,
            snakes=len(self.names),
            cause=finish.cause,
            tick=last_alive,
            turns=turns,
            late_moves=self.late_moves[member],
        )

    def _is_alive(self, member: str) -> bool:
        return self.match.is_alive(self.names[member])

    def _tell_of_deaths(self) -> None:
        for event in self.view.events:
            if isinstance(event, Death):
                for entrant in self.present.values():
                    self._tell(entrant.seat, event)

    def _dismiss(self, names: list[str]) -> None:
        """Send these entrants their ranks and a last state, and stop waiting for them."""
        ranks = self.match.result().ranks
        for name in names:
            entrant = self.present.pop(self._members[name], None)
            if entrant is None:
                continue
            entrant.sitting_out = entrant.member in self.silent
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
