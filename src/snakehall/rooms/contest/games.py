"""The live games in progress, who is in them, and what they ask of their worker."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import attrgetter

from ...players.packing import pack_position
from ..errands import Errand, Urgency
from .live_game import Entrant, LiveGame, Tell
from .plan import Plan
from .rules import ContestRules
from .thinking import Thought, close_game, open_game, think

# After this many steps the loop is given back, so the ladder costs no other room a tick.
_STEPS_AT_A_TIME = 12
_MOST_OPEN_ENTRIES = 4  # or one game's, if that is more

_due_of: Callable[[LiveGame], float] = attrgetter("due")


class Games:
    def __init__(self, rules: ContestRules, tell: Tell, send: Callable[[Errand], None]) -> None:
        self.running: list[LiveGame] = []  # oldest first
        self.by_entrant: dict[str, LiveGame] = {}  # by each program's member, while it is alive
        self.tick = 0  # the highest that anyone has been sent
        # Each game that needs a worker, by id, with all the positions that it has shown one.
        self._with_workers: dict[str, tuple[LiveGame, list[bytes]]] = {}
        self._most_open_entries = max(_MOST_OPEN_ENTRIES, rules.snakes_per_game)
        self._tell = tell
        self._send = send

    @property
    def due(self) -> float:
        return min(map(_due_of, self.running), default=math.inf)

    @property
    def places_for_entries(self) -> int:
        """How many more entries may be in live games. Each may take much memory."""
        open_entries = sum(len(live.plan.documents) for live, _ in self._with_workers.values())
        return self._most_open_entries - open_entries

    def start(self, plan: Plan, entrants: Sequence[Entrant], now: float) -> LiveGame:
        # An entrant's ticks must keep rising from one game to the next.
        self.tick += 1
        live = LiveGame(plan, entrants, self.tick, self._tell)
        self.running.append(live)
        for entrant in entrants:
            self.by_entrant[entrant.member] = live
        live.start(now)
        if live.awaits_worker:
            self._with_workers[live.id] = live, [pack_position(live.neutral_position())]
            self._open_in_worker(live)
        return live

    def waiting_for(self, errand_id: str) -> LiveGame | None:
        live, _ = self._with_workers.get(errand_id, (None, ()))
        return live

    def hear_worker(self, live: LiveGame, outcome: object) -> None:
        if isinstance(outcome, Thought):
            live.reports = outcome.reports
            live.hear_worker(outcome.moves)
        else:
            self._open_in_worker(live)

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
                self._remove(live)
            elif live.awaits_worker:
                self._ask_worker(live)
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
        self._remove(live)
        self.by_entrant = {each: game for each, game in self.by_entrant.items() if game is not live}

    def restart_clocks(self, now: float) -> None:
        for live in self.running:
            live.restart_clock(now)

    def _remove(self, live: LiveGame) -> None:
        self.running.remove(live)
        if self._with_workers.pop(live.id, None):
            self._send(Errand(live.id, Urgency.LIVE, partial(close_game, live.id)))

    def _open_in_worker(self, live: LiveGame) -> None:
        _, positions = self._with_workers[live.id]
        running = set(self._with_workers)
        work = partial(open_game, live.plan, live.thinkers, tuple(positions), running)
        self._send(Errand(live.id, Urgency.LIVE, work, live.plan.documents))

    def _ask_worker(self, live: LiveGame) -> None:
        _, positions = self._with_workers[live.id]
        positions.append(pack_position(live.neutral_position()))
        self._send(Errand(live.id, Urgency.LIVE, partial(think, live.id, positions[-1])))
