"""A real contest room on a virtual clock, with entrants of known strength behind a slow network."""

import heapq
import itertools
import random
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from statistics import median
from typing import Any, NamedTuple

from snakehall import Game
from snakehall.brains.directions import heading_of
from snakehall.brains.house_bots import careful
from snakehall.replays.snapshot import position_of
from snakehall.replays.state import State
from snakehall.rooms.commands import Action, Disconnect, Follow
from snakehall.rooms.contest.messages import StartFinal
from snakehall.rooms.effects import Effects
from snakehall.rooms.outputs import Notice
from snakehall.rooms.snake.messages import GameStart, Turn

from .seating import Seating
from .servers import Server

# An entrant plays as `careful` does, but has this chance in each move of turning back into itself.
HOPELESS = 1 / 4
WEAK = 1 / 15
FAIR = 1 / 60
BEST = 0.0
_WIFI_S = 0.005, 0.08  # the shortest and the longest round trip


class Program(NamedTuple):
    blunders: float
    thinks_s: float = 0.0


class SimulatedClass:
    def __init__(self, seed: int, **keys: Any) -> None:
        self._seating = Seating(contest=True, seed=seed, **keys)
        self.room = self._seating.room
        self.now = 0.0
        self.programs: dict[str, Program] = {}  # of those who are connected; change one to edit it
        self.meetings = Counter[tuple[str, str]]()
        self.waits_for_a_rank: dict[str, float] = {}
        self._chance = random.Random(seed)
        self._names: list[str] = [""]  # by the number of each connection
        self._came_at: dict[str, float] = {}
        self._events: list[tuple[float, int, Callable[[], object]]] = []
        self._order = itertools.count()
        self.room.handle(("class", 0), Follow(), 0)
        self._note_ranks()

    @property
    def ladder(self) -> dict[str, Any]:
        return {row.name: row for row in self._view()["ladder"]}

    def enter(self, name: str, blunders: float, thinks_s: float = 0.0) -> None:
        if name not in self._names:
            self._names.append(name)
        self.programs[name] = Program(blunders, thinks_s)
        self._came_at.setdefault(name, self.now)
        self._deliver(self._seating.join(("class", self._names.index(name)), name, self.now))

    def leave(self, name: str) -> None:
        del self.programs[name]
        self._send(name, Disconnect())

    def at(self, time: float, event: Callable[[], object]) -> None:
        heapq.heappush(self._events, (time, next(self._order), event))

    def run(self, seconds: float) -> None:
        end = self.now + seconds
        while (next_at := min(self.room.due, self._events[0][0])) <= end:
            self.now = max(self.now, next_at)
            if self.room.due <= self.now:
                self._deliver(self.room.advance(self.now))
            else:
                heapq.heappop(self._events)[2]()
        self.now = end

    def start_final(self, finalists: int) -> set[str]:
        """Start a final as the host does by default, and return who is in it."""
        self._deliver(self.room.obey(StartFinal(entrants=finalists), self.now))
        return {name for duel in self._view()["final"]["rounds"][0] for name in duel["names"]}

    def _view(self) -> Any:
        return self.room.view("contest", {})

    def _note_ranks(self) -> None:
        for name, row in self.ladder.items():
            if row.rank and not row.bot:
                self.waits_for_a_rank.setdefault(name, self.now - self._came_at[name])
        self.at(self.now + 1, self._note_ranks)

    def _send(self, name: str, action: Action) -> None:
        self._deliver(self.room.handle(("class", self._names.index(name)), action, self.now))

    def _deliver(self, effects: Effects) -> None:
        for output in effects.outputs:
            if not isinstance(output, Notice):
                continue
            name = self._names[output.to[1]]
            if isinstance(output.message, GameStart):
                self.meetings.update((name, other) for other in output.message.names)
            elif isinstance(output.message, State) and name in self.programs:
                self._answer(name, output.message)

    def _answer(self, name: str, state: State) -> None:
        game = Game(position_of(state, self.room.rules, {}), name)
        if not game.alive:
            return
        program = self.programs[name]
        if self._chance.random() < program.blunders:
            way = game.direction.opposite
        else:
            way = careful.move(game) or game.direction
        delay_s = program.thinks_s + self._chance.uniform(*_WIFI_S)
        self.at(
            self.now + delay_s, partial(self._send, name, Turn(heading_of(way), tick=state.tick))
        )


def _hold_a_lesson(seed: int) -> tuple[bool, list[float]]:
    """Return whether the top four seeds were all of the best, and the quick bots' waits.

    Thirty come in the first minute. Three of them think for 300 ms. In the second minute, ten
    improve and five go. The final is drawn after five minutes.
    """
    chance = random.Random(seed)
    pupils = SimulatedClass(seed)
    strengths = [BEST] * 4 + [FAIR] * 8 + [WEAK] * 10 + [HOPELESS] * 8
    names = [f"pupil-{number}" for number in range(len(strengths))]
    slow = names[0], names[4], names[12]
    for name, strength in zip(names, strengths, strict=True):
        thinks_s = 0.3 if name in slow else 0.0
        pupils.at(chance.uniform(0, 60), partial(pupils.enter, name, strength, thinks_s))
    changing = chance.sample([name for name in names[4:] if name not in slow], 15)
    for name, strength in zip(changing, [BEST] * 3 + [FAIR] * 7, strict=False):
        pupils.at(
            chance.uniform(60, 120), partial(pupils.programs.update, {name: Program(strength)})
        )
    for name in changing[10:]:
        pupils.at(chance.uniform(90, 120), partial(pupils.leave, name))
    pupils.run(300)

    waits = [
        pupils.waits_for_a_rank.get(name, 300)
        for name in names
        if name not in slow + tuple(changing[10:])
    ]
    seeds = pupils.start_final(4)
    return all(pupils.programs[name].blunders == BEST for name in seeds), waits


async def ladder(peers: Sequence[Server]) -> None:
    """how truly and how soon the ladder ranks 30 entrants who come, improve and go"""
    lessons = [_hold_a_lesson(seed) for seed in range(10)]
    right = sum(seeds_were_right for seeds_were_right, _ in lessons)
    waits = [wait for _, of_lesson in lessons for wait in of_lesson]
    print(
        f"the top four seeds were all of the best in {right} runs of {len(lessons)}; a quick bot "
        f"waited {median(waits):.0f} s for a rank, and at most {max(waits):.0f} s"
    )
