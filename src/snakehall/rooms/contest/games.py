"""The games in progress, and who is in them."""

import math
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import attrgetter

from .live_game import Entrant, LiveGame, Tell
from .rules import ContestRules

# After this many steps the loop is given back, so the ladder costs no other room a tick.
_STEPS_AT_A_TIME = 12

_due_of: Callable[[LiveGame], float] = attrgetter("due")


class Games:
    def __init__(self, rules: ContestRules, chance: random.Random, tell: Tell) -> None:
        self.running: list[LiveGame] = []  # oldest first
        self.by_entrant: dict[str, LiveGame] = {}  # by each member whose snake is alive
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
            self.by_entrant[entrant.member] = live
        live.start(now)
        return live

    def step_due(self, now: float) -> Iterator[tuple[LiveGame, list[str]]]:
        """Step the games that have waited longest. Yield each with the entrants that it frees."""
        due_games = [live for live in self.running if live.due <= now]
        due_games.sort(key=_due_of)
        for live in due_games[:_STEPS_AT_A_TIME]:
            freed = []
            for member in live.step(now):
                if member in self.by_entrant:
                    del self.by_entrant[member]
                    freed.append(member)
            self.tick = max(self.tick, live.view.state.tick)
            if live.over:
                self.running.remove(live)
            yield live, freed

    def welcome_back(self, entrant: Entrant) -> None:
        """Give an entrant its living snake back, if that is still shown under its seat's id."""
        live = self.by_entrant.get(entrant.member)
        if live is None:
            return
        if live.seat_ids[entrant.member] == entrant.seat.id:
            live.welcome(entrant)
        else:
            live.lose(entrant.member)

    def counts_for(self, member: str) -> bool:
        """Tell whether a member has made a move in a game that is still running."""
        return any(member not in live.silent for live in self.with_member(member))

    def with_member(self, member: str) -> list[LiveGame]:
        """Return the running games that have this member in them, alive or dead."""
        return [live for live in self.running if member in live.names]

    def call_off(self, live: LiveGame) -> None:
        live.call_off()
        self.running.remove(live)
        self.by_entrant = {each: game for each, game in self.by_entrant.items() if game is not live}

    def restart_clocks(self, now: float) -> None:
        for live in self.running:
            live.restart_clock(now)
