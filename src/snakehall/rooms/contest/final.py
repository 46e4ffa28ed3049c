"""Running the bracket: which duels start, and who has stayed away too long."""

import math
from collections.abc import Container, Sequence

from ...mistakes import MistakeError
from ...names import name_key
from ...quoting import quote
from .bracket import Bracket, Duel
from .ladder import RANKED_AFTER_GAMES, Row
from .live_game import LiveGame
from .messages import StartFinal

ABSENCE_S = 30


def draw_bracket(order: StartFinal, rows: Sequence[Row]) -> Bracket:
    """`rows` are the ladder's."""
    entrants = {name_key(row.name): row for row in rows if not row.bot}
    if not order.best_of % 2:
        raise MistakeError(f"best_of must be odd, not {order.best_of}.")
    if order.names is None:
        ranked = [row.name for row in entrants.values() if row.rank and row.connected]
        seeds = ranked[: order.entrants]
    else:
        for name in order.names:
            if name_key(name) not in entrants:
                raise MistakeError(f"There is no entrant {quote(name)}.")
        chosen = set(map(name_key, order.names))
        seeds = [row.name for key, row in entrants.items() if key in chosen]
    if len(seeds) < 2:
        raise MistakeError(
            "A final needs two entrants: named ones, or ones who are connected and have played "
            f"{RANKED_AFTER_GAMES} games."
        )
    return Bracket(order.id, seeds, order.best_of)


class Final:
    def __init__(self, bracket: Bracket) -> None:
        self.bracket = bracket
        self.playing: dict[LiveGame, Duel] = {}
        self.due = math.inf
        self._waiting_since: dict[Duel, float] = {}

    def restart_clocks(self, now: float) -> None:
        self._waiting_since = dict.fromkeys(self._waiting_since, now)

    def ready(self, present: Container[str], now: float) -> list[Duel]:
        """Those whose next game can start. For the rest, the time to come is running."""
        idle = [duel for duel in self.bracket.open_duels()[0] if duel not in self.playing.values()]
        ready = [duel for duel in idle if all(name_key(name) in present for name in duel.players)]
        self._waiting_since = {d: self._waiting_since.get(d, now) for d in idle if d not in ready}
        self.due = min(self._waiting_since.values(), default=math.inf) + ABSENCE_S
        return ready

    def forfeit(self, present: Container[str], removed: Container[str], now: float) -> bool:
        """Whether any duel has been decided that way. Of two who are away, the higher seed wins."""
        decided = False
        for duel, since in list(self._waiting_since.items()):
            allowed = [name for name in duel.players if name_key(name) not in removed]
            if now >= since + ABSENCE_S or len(allowed) < 2:
                here = [name for name in allowed if name_key(name) in present]
                self.bracket.decide(duel, self.bracket.higher_seed(here or allowed or duel.players))
                del self._waiting_since[duel]
                decided = True
        return decided

    def count(self, live: LiveGame) -> None:
        duel = self.playing.pop(live)
        winner = live.match.result().winner
        # The bracket has a name as it was first written, which may differ in its blanks.
        finalists = {name_key(name): name for name in duel.players}
        self.bracket.count_game(duel, finalists[name_key(winner)] if winner else None)
