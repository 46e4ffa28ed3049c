"""Running the bracket: who is in it, which duels start, and who has stayed away too long.

An entry is always present. A duel waits for a program that is absent. A link can also die in
silence, and look connected. So the first game of a duel in which a program sends nothing does not
count, and the duel waits for it as if it were absent. If it still seems connected when the wait is
over, the duel goes on.
"""

import math
from collections.abc import Container, Mapping
from typing import Literal

from ...mistakes import MistakeError
from ...wording.quoting import quote
from ..roster import Roster
from .bracket import Bracket, Duel
from .game_result import GameResult
from .ladder import Row
from .messages import StartFinal

ABSENCE_S = 30  # how long an absent finalist has to come
_COUNTDOWN_STEP_S = 1


def in_seeding_order(rows: Mapping[str, Row]) -> list[str]:
    """Order the entrants by what each is sure of: its rating, less its uncertainty.

    So a slow bot needs no rank, and one lucky game makes no top seed.
    """

    def seeding(member: str) -> tuple[bool, float, str]:
        row = rows[member]
        return row.games == 0, -row.sure_rating, row.name

    return sorted((member for member, row in rows.items() if not row.bot), key=seeding)


def is_eligible(row: Row, takes_programs: bool) -> bool:
    """Tell whether an entrant may be a finalist without being named by the host."""
    if row.hosted:
        return row.rank is not None  # until then, it has the rating of the entry before it
    return takes_programs and row.connected and row.games > 0 and not row.sitting_out


def draw_bracket(
    order: StartFinal, rows: Mapping[str, Row], eligible: Container[str], roster: Roster
) -> Bracket:
    """Seed a bracket from the ladder's `rows`. House bots take no part."""
    if order.best_of % 2 == 0:
        raise MistakeError(f"best_of must be odd, not {order.best_of}.")
    entrants = in_seeding_order(rows)
    if order.names is None:
        seeds = [member for member in entrants if member in eligible][: order.entrants]
    else:
        chosen = {find_entrant(name, roster, among=rows) for name in order.names}
        seeds = [member for member in entrants if member in chosen]
    if len(seeds) < 2:
        raise MistakeError(
            "A final needs two entrants: named ones, entries that have a rank, or programs that "
            "are connected and have played."
        )
    return Bracket(order.id, seeds, order.best_of)


def find_entrant(name: str, roster: Roster, among: Container[str]) -> str:
    """Return the member whom the host has named, or raise MistakeError."""
    person = roster.named(name)
    if person is None or person.id not in among:
        raise MistakeError(f"There is no entrant {quote(name)}.")
    return person.id


class Final:
    """A bracket that is being played."""

    def __init__(self, bracket: Bracket) -> None:
        self.bracket = bracket
        self.playing: dict[str, Duel] = {}  # by the id of its game
        self.due = math.inf  # when `awaited` is next out of date
        self.awaited: dict[str, int] = {}  # the seconds that each member has left to come
        self._waiting_since: dict[Duel, float] = {}
        self._silent: set[str] = set()  # those who have not been heard since a game
        self._excused: set[tuple[Duel, str]] = set()  # a silent game is excused once in a duel

    @property
    def stage(self) -> Literal["final", "champion"]:
        return "champion" if self.bracket.champion else "final"

    def is_still_in(self, member: str) -> bool:
        return self.bracket.fate_of(member) == "in"

    def hear_from(self, member: str) -> None:
        self._silent.discard(member)

    def restart_clocks(self, now: float) -> None:
        self._waiting_since = dict.fromkeys(self._waiting_since, now)

    def call_duels(
        self, present: Container[str], barred: Container[str], now: float
    ) -> tuple[list[Duel], list[Duel]]:
        """Return the duels whose next game can start, and those that have just been forfeited."""
        ready = []
        forfeited = []
        waiting_since = {}
        self.awaited = {}
        for duel in self.bracket.open_duels():
            if duel in self.playing.values():
                continue
            since = self._waiting_since.get(duel, now)
            left_s = since + ABSENCE_S - now
            allowed = [member for member in duel.finalists if self._may_play(member, barred)]
            here = [member for member in allowed if member in present]
            missing = [member for member in allowed if member not in here or member in self._silent]
            if len(allowed) == 2 and missing and left_s > 0:
                waiting_since[duel] = since
                self.awaited |= dict.fromkeys(missing, math.ceil(left_s))
            elif len(here) == 2:
                self._silent.difference_update(here)
                ready.append(duel)
            else:
                self._forfeit(duel, here or allowed or duel.finalists)
                forfeited.append(duel)
        self._waiting_since = waiting_since
        ends = [since + ABSENCE_S for since in waiting_since.values()]
        self.due = min(*ends, now + _COUNTDOWN_STEP_S) if ends else math.inf
        return ready, forfeited

    def excuse(self, result: GameResult) -> bool:
        """Let a finished game go uncounted, if it is a finalist's first silent one in its duel."""
        duel = self.playing[result.id]
        excuses = {(duel, member) for member in result.silent} - self._excused
        if not excuses:
            return False
        self._excused |= excuses
        self._silent |= result.silent
        del self.playing[result.id]
        return True

    def count(self, result: GameResult) -> None:
        """Count a finished game towards its duel."""
        duel = self.playing.pop(result.id)
        if result.winner is None:
            self.bracket.count_draw(duel)
        else:
            self.bracket.count_win(duel, result.winner)

    def _may_play(self, member: str, barred: Container[str]) -> bool:
        return member not in self.bracket.withdrawn and member not in barred

    def _forfeit(self, duel: Duel, candidates: list[str]) -> None:
        duel.forfeit = True
        self.bracket.decide(duel, self.bracket.higher_seed(candidates))
