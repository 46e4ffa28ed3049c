"""The games in progress, and who is in them."""

import math
import random
from collections.abc import Iterator, Mapping, Sequence

from .live_game import Entrant, LiveGame, Tell
from .rules import ContestRules

# After this many steps the loop is given back, so the ladder costs no other room a tick.
_STEPS_AT_A_TIME = 12


class Games:
    def __init__(self, rules: ContestRules, chance: random.Random, tell: Tell) -> None:
        self.running: list[LiveGame] = []
        self.of: dict[str, LiveGame] = {}  # by the key of each entrant whose snake is alive
        self.tick = 0  # the highest that anyone has been sent
        self._rules, self._chance, self._tell = rules, chance, tell

    @property
    def due(self) -> float:
        return min([live.due for live in self.running], default=math.inf)

    def start(
        self, id: str, entrants: Sequence[Entrant], bots: Mapping[str, str], now: float
    ) -> LiveGame:
        self.tick += 1
        live = LiveGame(id, self._rules, entrants, bots, self.tick, self._chance, self._tell)
        self.running.append(live)
        self.of |= {entrant.key: live for entrant in entrants}
        live.start(now)
        return live

    def step_due(self, now: float) -> Iterator[tuple[LiveGame, list[str]]]:
        """Each game that has moved, with the entrants that this has set free."""
        due = sorted([live for live in self.running if live.due <= now], key=lambda live: live.due)
        for live in due[:_STEPS_AT_A_TIME]:
            freed = [key for key in live.step(now) if self.of.pop(key, None)]
            self.tick = max(self.tick, live.view.state.tick)
            if live.match.over:
                self.running.remove(live)
            yield live, freed

    def includes(self, key: str) -> bool:
        return any(key in live.names for live in self.running)

    def call_off(self, live: LiveGame) -> None:
        live.call_off()
        self.running.remove(live)
        self.of = {key: game for key, game in self.of.items() if game is not live}

    def restart_clocks(self, now: float) -> None:
        for live in self.running:
            live.restart_clock(now)
