"""The games in progress, and who is in them."""

import math
import random
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from operator import attrgetter

from .keys import with_new_key
from .live_game import Entrant, LiveGame, Tell
from .rules import ContestRules

# After this many steps the loop is given back, so the ladder costs no other room a tick.
_STEPS_AT_A_TIME = 12

_due_of: Callable[[LiveGame], float] = attrgetter("due")


class Games:
    def __init__(self, rules: ContestRules, chance: random.Random, tell: Tell) -> None:
        self.running: list[LiveGame] = []  # oldest first
        self.by_entrant: dict[str, LiveGame] = {}  # by the key of each whose snake is alive
        self.tick = 0  # the highest that anyone has been sent
        self._rules = rules
        self._chance = chance
        self._tell = tell

    @property
    def due(self) -> float:
        return min(map(_due_of, self.running), default=math.inf)

    def start(
        self, id: str, entrants: Sequence[Entrant], bots: Mapping[str, str], now: float
    ) -> LiveGame:
        # An entrant's ticks must keep rising from one game to the next.
        self.tick += 1
        live = LiveGame(
            id=id,
            rules=self._rules,
            entrants=entrants,
            bots=bots,
            first_tick=self.tick,
            chance=self._chance,
            tell=self._tell,
        )
        self.running.append(live)
        for entrant in entrants:
            self.by_entrant[entrant.key] = live
        live.start(now)
        return live

    def step_due(self, now: float) -> Iterator[tuple[LiveGame, list[str]]]:
        """Step the games that have waited longest. Yield each with the entrants that it frees."""
        due_games = [live for live in self.running if live.due <= now]
        due_games.sort(key=_due_of)
        for live in due_games[:_STEPS_AT_A_TIME]:
            freed = []
            for key in live.step(now):
                if key in self.by_entrant:
                    del self.by_entrant[key]
                    freed.append(key)
            self.tick = max(self.tick, live.view.state.tick)
            if live.over:
                self.running.remove(live)
            yield live, freed

    def counts_for(self, key: str) -> bool:
        """Tell whether a name has made a move in a game that is still running."""
        return any(key in live.names and key not in live.silent for live in self.running)

    def has_entrant(self, key: str) -> bool:
        return any(key in live.names for live in self.running)

    def change_key(self, old: str, new: str) -> None:
        self.by_entrant = with_new_key(self.by_entrant, old, new)
        for live in self.running:
            if old in live.names:
                live.change_key(old, new)

    def with_any_of(self, keys: Set[str]) -> list[LiveGame]:
        """Return the running games that have any of these names in them, alive or dead."""
        return [live for live in self.running if live.has_any_of(keys)]

    def call_off(self, live: LiveGame) -> None:
        live.call_off()
        self.running.remove(live)
        self.by_entrant = {key: game for key, game in self.by_entrant.items() if game is not live}

    def restart_clocks(self, now: float) -> None:
        for live in self.running:
            live.restart_clock(now)
