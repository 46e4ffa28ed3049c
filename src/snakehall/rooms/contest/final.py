"""Running the bracket: which duels start, and who has stayed away too long."""

import math
from collections.abc import Container, Sequence
from typing import Literal

from ...mistakes import MistakeError
from ...names import name_key
from ...quoting import quote
from .bracket import Bracket, Duel
from .ladder import RANKED_AFTER_GAMES, Row
from .live_game import LiveGame
from .messages import StartFinal

ABSENCE_S = 30  # how long an absent finalist has to come


def draw_bracket(order: StartFinal, rows: Sequence[Row]) -> Bracket:
    """Seed a bracket in the order of the ladder's `rows`. House bots take no part."""
    if order.best_of % 2 == 0:
        raise MistakeError(f"best_of must be odd, not {order.best_of}.")
    entrants = [row for row in rows if not row.bot]
    if order.names is None:
        eligible = [row.name for row in entrants if row.rank and row.connected]
        seeds = eligible[: order.entrants]
    else:
        seeds = _seed_named(order.names, entrants)
    if len(seeds) < 2:
        raise MistakeError(
            "A final needs two entrants: named ones, or ones who are connected and have played "
            f"{RANKED_AFTER_GAMES} games."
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
        self.due = math.inf  # when the first absent finalist runs out of time
        # The bracket has a name as it was first written, which may differ in its blanks.
        self._names = {name_key(name): name for name in bracket.seeds}
        self._waiting_since: dict[Duel, float] = {}

    @property
    def stage(self) -> Literal["final", "champion"]:
        return "champion" if self.bracket.champion else "final"

    def is_still_in(self, key: str) -> bool:
        return key in self._names and self.bracket.fate_of(self._names[key]) == "in"

    def restart_clocks(self, now: float) -> None:
        self._waiting_since = dict.fromkeys(self._waiting_since, now)

    def call_duels(self, present: Container[str], now: float) -> list[Duel]:
        """Return the duels whose next game can start, and time those that wait for someone."""
        ready = []
        waiting_since = {}
        for duel in self.bracket.open_duels():
            if duel in self.playing.values():
                continue
            if all(name_key(name) in present for name in duel.finalists):
                ready.append(duel)
            else:
                waiting_since[duel] = self._waiting_since.get(duel, now)
        self._waiting_since = waiting_since
        self.due = min(waiting_since.values(), default=math.inf) + ABSENCE_S
        return ready

    def settle_forfeits(self, present: Container[str], removed: Container[str], now: float) -> bool:
        """Decide the duels that need wait no longer. Return whether there were any."""
        decided = False
        for duel, since in list(self._waiting_since.items()):
            allowed = [name for name in duel.finalists if name_key(name) not in removed]
            if len(allowed) == 2 and now < since + ABSENCE_S:
                continue
            here = [name for name in allowed if name_key(name) in present]
            if here:
                candidates = here
            elif allowed:
                candidates = allowed
            else:
                candidates = duel.finalists
            self.bracket.decide(duel, self.bracket.higher_seed(candidates))
            del self._waiting_since[duel]
            decided = True
        return decided

    def count(self, live: LiveGame) -> None:
        """Count a finished game towards its duel."""
        duel = self.playing.pop(live)
        winner = live.match.result().winner
        if winner is None:
            self.bracket.count_draw(duel)
            return
        self.bracket.count_win(duel, self._names[name_key(winner)])
