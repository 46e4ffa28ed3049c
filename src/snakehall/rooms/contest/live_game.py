"""One match between entrants, which moves on once they have all answered.

A program's moves come in over its connection, and it is waited for only so long. An entry's are
asked of a worker, and it is waited for however long that takes. The worker is shown every snake
under a neutral name, so that an entry cannot be written to lose to a friend.
"""

import dataclasses
import math
from collections.abc import Callable, Sequence
from random import Random

from msgspec import Struct

from ...games.snake.position import Position
from ...match.match import Match
from ...match.player import Moves
from ...match.result import Finish
from ...messages import Message
from ...players.house_bot import HouseBot
from ...replays.files import CastMember
from ...replays.match_view import RecordedMatch
from ...replays.state import Death
from ..seat import Seat
from ..snake.messages import GameOver, GameStart, Turn
from .answering import Answering
from .game_result import GameNote, GameResult, Report
from .plan import Hosted, Plan

Tell = Callable[[Seat, Message], None]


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
        plan: Plan,
        entrants: Sequence[Entrant] = (),
        first_tick: int = 0,
        tell: Tell = lambda seat, message: None,
    ) -> None:
        rules = plan.rules
        names_by_id = _give_ids(entrants, plan.hosted)
        names = list(names_by_id.values())
        bots = [each for each in plan.hosted if each.bot]
        self.id = plan.id
        self.plan = plan
        move_ms = rules.move_ms if entrants else rules.think_ms
        self.match = Match(rules, names, plan.seed, move_ms=move_ms)
        bot_names = {bot.name for bot in bots}
        self.view = RecordedMatch(self.match, bot_names, list(names_by_id), first_tick)
        self.pace_s = 0.0  # the shortest turn, while it is being watched
        self.due = math.inf
        self.over = False  # the match has ended or reached its last tick, or only guests are left

        # These go by member, and a house bot goes by its name. A snake keeps the name that it began
        # with, even if its member does not.
        self.names = {each.member: each.name for each in plan.hosted}
        self.names |= {entrant.member: entrant.seat.name for entrant in entrants}
        self._members = {name: member for member, name in self.names.items()}
        self.seat_ids = {entrant.member: entrant.seat.id for entrant in entrants}
        self.present = {entrant.member: entrant for entrant in entrants}  # alive and connected
        self.silent = set(self.present)  # those who have not yet sent a turn in time
        self.late_moves = dict.fromkeys(self.names, 0)
        self.reports: dict[str, Report] = {}
        self._played_for = [each.member for each in plan.hosted if not each.is_guest]
        self._played_for += self.seat_ids

        self._neutral_names = {name: f"snake-{place}" for place, name in enumerate(names, 1)}
        # Those for whom a worker thinks, by their neutral names.
        self.thinkers = {
            self._neutral_names[each.name]: each for each in plan.hosted if each.needs_a_worker
        }
        self.awaits_worker = False
        self._thought: Moves = {}
        self._bots = {
            bot.name: HouseBot(bot.bot, Random(bot.luck)) for bot in bots if not bot.needs_a_worker
        }

        self._start = GameStart(plan.id, self.match.names, rules.move_ms, first_tick)
        self._move_s = rules.move_ms / 1000
        self._shortest_turn_s = rules.min_move_ms / 1000
        self._asked_at = math.inf
        self._too_late: set[str] = set()  # those whose only answer to this tick came after its time
        self._tell = tell

    def result(self) -> GameResult:
        outcome = self.match.result()
        notes = {
            member: self._note_for(member, outcome.finishes[name])
            for member, name in self.names.items()
        }
        winner = None if outcome.winner is None else self._members[outcome.winner]
        return GameResult(self.id, notes, winner, frozenset(self.silent), self.reports)

    def replay(self, title: str = "") -> list[Struct]:
        entries = [each.member for each in self.plan.hosted if each.document]
        cast = tuple(CastMember(self.names[each], each) for each in [*self.seat_ids, *entries])
        return self.view.replay(self.id, self.plan.room, self.view.take_lines(), title, cast)

    def start(self, now: float) -> None:
        for entrant in list(self.present.values()):
            self.welcome(entrant)
        self._open_turn(now)

    def neutral_position(self) -> Position:
        """Return the position as the `thinkers` see it."""
        position = self.match.position
        neutral = self._neutral_names
        return dataclasses.replace(
            position,
            living={neutral[name]: snake for name, snake in position.living.items()},
            deaths={neutral[name]: cause for name, cause in position.deaths.items()},
            crowns={neutral[name]: crowns for name, crowns in position.crowns.items()},
            tick_ms=self.plan.rules.think_ms,
        )

    def hear_worker(self, moves: Moves) -> None:
        """Take the moves of the `thinkers`, which come under their neutral names."""
        self._thought = {self.thinkers[name].name: move for name, move in moves.items()}
        self.awaits_worker = False
        self.update_due()

    def welcome(self, entrant: Entrant) -> None:
        """Tell an entrant of this game: at the start, or when it has come back to its seat."""
        self.present[entrant.member] = entrant
        self._tell(entrant.seat, self._start)
        self._ask(entrant)

    def hear(self, entrant: Entrant, turn: Turn, now: float) -> None:
        # A turn may stay open for an entry, but that gives a program no more time.
        if self.thinkers and now > self._asked_at + self._move_s:
            if not entrant.heard:
                self._too_late.add(entrant.member)
            entrant.note_turn(turn, self.view.state.tick)
            return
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
        wait_s = max(self.pace_s, self._shortest_turn_s) if self.present else self.pace_s
        for entrant in self.present.values():
            if not entrant.answered:
                wait_s = max(wait_s, self._move_s)
                break
        self.due = math.inf if self.awaits_worker else self._asked_at + wait_s

    def step(self, now: float) -> list[str]:
        """Play one tick, and return those for whom the game is now over."""
        match = self.match
        for member, entrant in self.present.items():
            if not entrant.heard or member in self._too_late:
                self.late_moves[member] += 1
        bot_moves = match.ask(self._bots) if self._bots else {}
        match.step({**bot_moves, **self._thought})
        self.view.refresh()
        finished = list(match.deaths)
        if match.over or match.tick >= self.plan.last_tick:
            finished += [name for name in match.names if match.is_alive(name)]
            self.over = True
        elif finished:
            self.over = not any(map(self._is_alive, self._played_for))
        if finished:
            self._tell_of_deaths()
            self._dismiss(finished)
        for entrant in self.present.values():
            self._ask(entrant)
        self._open_turn(now)
        return [self._members[name] for name in finished]

    def call_off(self) -> None:
        """End the game early. It counts for nothing, but everyone in it hears that it is over."""
        ranks = self.match.result().ranks
        for member, entrant in self.present.items():
            self._tell(entrant.seat, GameOver(self.id, ranks[self.names[member]]))

    def _open_turn(self, now: float) -> None:
        if self.thinkers:
            self._too_late.clear()
            self._thought = {}
            is_any_alive = any(self.match.is_alive(each.name) for each in self.thinkers.values())
            self.awaits_worker = is_any_alive and not self.over
        self.restart_clock(now)

    def _note_for(self, member: str, finish: Finish) -> GameNote:
        if finish.deaths:
            turns = finish.deaths[-1].tick
            last_alive = turns - 1
        else:
            turns = self.match.tick
            last_alive = turns
        report = self.reports.get(member)
        return GameNote(
            id=self.id,
            rank=finish.rank,
            snakes=len(self.names),
            cause=finish.cause,
            tick=last_alive,
            turns=turns,
            late_moves=report.turns - report.answers if report else self.late_moves[member],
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


def _give_ids(entrants: Sequence[Entrant], hosted: Sequence[Hosted]) -> dict[int, str]:
    """Return the names by rising id. A program's is its seat's, and the rest take spare ones."""
    names = {entrant.seat.id: entrant.seat.name for entrant in entrants}
    spare_id = 0
    for each in hosted:
        while spare_id in names:
            spare_id += 1
        names[spare_id] = each.name
    return dict(sorted(names.items()))
