"""Running the bracket: who is in it, which duels start, and who has stayed away too long.

A duel waits for a finalist who is absent. A link can also die in silence, and look connected. So
the first game of a duel in which a finalist sends nothing does not count, and the duel waits for
her as if she were absent. If she still seems connected when the wait is over, it goes on.
"""

import math
from collections.abc import Container, Sequence
from typing import Literal

from ...mistakes import MistakeError
from ...names import name_key
from ...quoting import quote
from .bracket import Bracket, Duel
from .keys import with_new_key, with_new_member
from .ladder import Row
from .live_game import LiveGame
from .messages import StartFinal

ABSENCE_S = 30  # how long an absent finalist has to come
_COUNTDOWN_STEP_S = 1


def in_seeding_order(rows: Sequence[Row]) -> list[Row]:
    """Order the entrants by what each is sure of: its rating, less its uncertainty.

    So a slow bot needs no rank, and one lucky game makes no top seed.
    """
    entrants = [row for row in rows if not row.bot]
    return sorted(
        entrants, key=lambda row: (row.games == 0, row.uncertainty - row.rating, row.name)
    )


def is_eligible(row: Row) -> bool:
    """Tell whether an entrant may be a finalist without being named by the host."""
    return row.connected and row.games > 0 and not row.sitting_out


def draw_bracket(order: StartFinal, rows: Sequence[Row]) -> Bracket:
    """Seed a bracket from the ladder's `rows`. House bots take no part."""
    if order.best_of % 2 == 0:
        raise MistakeError(f"best_of must be odd, not {order.best_of}.")
    entrants = in_seeding_order(rows)
    if order.names is None:
        eligible = [row.name for row in entrants if is_eligible(row)]
        seeds = eligible[: order.entrants]
    else:
        seeds = _seed_named(order.names, entrants)
    if len(seeds) < 2:
        raise MistakeError(
            "A final needs two entrants: named ones, or ones who are connected and have played."
        )
    return Bracket(order.id, seeds, order.best_of)


def _seed_named(names: Sequence[str], entrants: Sequence[Row]) -> list[str]:
    """Return the names that the host has chosen, as the ladder writes and orders them."""
    on_ladder = {name_key(row.name): row.name for row in entrants}
    for name in names:
        if name_key(name) not in on_ladder:
            raise MistakeError(f"There is no entrant {quote(name)}.")
    chosen = {name_key(name) for name in names}
    return [name for key, name in on_ladder.items() if key in chosen]


class Final:
    """A bracket that is being played. `present` and `removed` hold the keys of names."""

    def __init__(self, bracket: Bracket) -> None:
        self.bracket = bracket
        self.playing: dict[LiveGame, Duel] = {}
        self.due = math.inf  # when `awaited` is next out of date
        self.awaited: dict[str, int] = {}  # the seconds that each has left to come, by name
        # The bracket has a name as it was first written, which may differ in its blanks.
        self._names = {name_key(name): name for name in bracket.seeds}
        self._waiting_since: dict[Duel, float] = {}
        self._silent: set[str] = set()  # the keys of those who have not been heard since a game
        self._excused: set[tuple[Duel, str]] = set()  # a silent game is excused once in a duel

    @property
    def stage(self) -> Literal["final", "champion"]:
        return "champion" if self.bracket.champion else "final"

    def fate_of(self, key: str) -> str:
        return self.bracket.fate_of(self._names.get(key, key))

    def is_still_in(self, key: str) -> bool:
        return key in self._names and self.fate_of(key) == "in"

    def has_seeded(self, key: str) -> bool:
        return key in self._names

    def rename(self, old_key: str, name: str) -> None:
        """Give a finalist's place its new name. A withdrawn name's place is no longer its own."""
        if self.fate_of(old_key) == "left out":
            return
        key = name_key(name)
        old_name = self._names.pop(old_key)
        self._names[key] = name
        self.bracket.rename(old_name, name)
        self.awaited = with_new_key(self.awaited, old_name, name)
        self._silent = with_new_member(self._silent, old_key, key)
        self._excused = {(duel, key if each == old_key else each) for duel, each in self._excused}

    def withdraw(self, key: str) -> None:
        """Make a finalist forfeit, even if someone else enters under the name."""
        if self.is_still_in(key):
            self.bracket.withdrawn.append(self._names[key])

    def hear_from(self, key: str) -> None:
        self._silent.discard(key)

    def restart_clocks(self, now: float) -> None:
        self._waiting_since = dict.fromkeys(self._waiting_since, now)

    def call_duels(
        self, present: Container[str], removed: Container[str], now: float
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
            allowed = [name for name in duel.finalists if self._may_play(name, removed)]
            here = [name for name in allowed if name_key(name) in present]
            missing = [
                name for name in allowed if name not in here or name_key(name) in self._silent
            ]
            if len(allowed) == 2 and missing and left_s > 0:
                waiting_since[duel] = since
                self.awaited |= dict.fromkeys(missing, math.ceil(left_s))
            elif len(here) == 2:
                self._silent -= {name_key(name) for name in here}
                ready.append(duel)
            else:
                self._forfeit(duel, here or allowed or duel.finalists)
                forfeited.append(duel)
        self._waiting_since = waiting_since
        ends = [since + ABSENCE_S for since in waiting_since.values()]
        self.due = min(*ends, now + _COUNTDOWN_STEP_S) if ends else math.inf
        return ready, forfeited

    def excuse(self, live: LiveGame) -> bool:
        """Let a finished game go uncounted, if it is a finalist's first silent one in its duel."""
        duel = self.playing[live]
        excuses = {(duel, key) for key in live.silent} - self._excused
        if not excuses:
            return False
        self._excused |= excuses
        self._silent |= live.silent
        del self.playing[live]
        return True

    def count(self, live: LiveGame) -> None:
        """Count a finished game towards its duel."""
        duel = self.playing.pop(live)
        winner = live.match.result().winner
        if winner is None:
            self.bracket.count_draw(duel)
        else:
            self.bracket.count_win(duel, self._names[live.key_of(winner)])

    def _may_play(self, name: str, removed: Container[str]) -> bool:
        return name not in self.bracket.withdrawn and name_key(name) not in removed

    def _forfeit(self, duel: Duel, candidates: list[str]) -> None:
        duel.forfeit = True
        self.bracket.decide(duel, self.bracket.higher_seed(candidates))
