"""A real contest room on a virtual clock, in which real brains play as programs or as entries."""

import heapq
import itertools
import math
import random
import zlib
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from snakehall import Game
from snakehall.brains.directions import heading_of
from snakehall.editor.files import examples
from snakehall.replays.snapshot import position_of
from snakehall.replays.state import State
from snakehall.rooms.commands import Action, Disconnect, Follow
from snakehall.rooms.contest.entry import Entry
from snakehall.rooms.contest.messages import StartFinal
from snakehall.rooms.effects import Effects
from snakehall.rooms.errands import Errand, Surroundings
from snakehall.rooms.orders import Order
from snakehall.rooms.outputs import Notice
from snakehall.rooms.snake.messages import GameStart, Turn

from .seating import Seating
from .simulated_workers import SimulatedWorkers, load

FIRST_DAY = 1_800_000_000  # by the calendar, when the clock is at 0
_WIFI_S = 0.005, 0.08  # the shortest and the longest round trip

WALLS, SIMPLE, ROOMY, AHEAD = examples().values()
CRASHER = "def move(game): return game.direction.opposite"
CAREFUL = "from snakehall.brains.house_bots.careful import move"


def blundering(chance: float) -> str:
    """Return a brain that plays as `careful` does, but may turn back into itself at each move."""
    return f"""
from snakehall.brains.house_bots import careful
def move(game):
    return game.direction.opposite if chance.random() < {chance} else careful.move(game)
"""


class Program(NamedTuple):
    move: Callable[[Game], Any]
    thinks_s: float


class SimulatedClass:
    def __init__(self, seed: int, **keys: Any) -> None:
        self.now = 0.0
        self.workers = SimulatedWorkers()
        surroundings = Surroundings(lambda: FIRST_DAY + self.now, self.workers)
        self._seating = Seating(surroundings, contest=True, seed=seed, **keys)
        self.room = self._seating.room
        self.programs: dict[str, Program] = {}  # of those who are connected
        self.meetings = Counter[tuple[str, str]]()  # of each program with each opponent
        self.heard: dict[str, list[Any]] = {}  # what each program has been told, but for states
        self.errands: list[Errand] = []
        self.frames: list[Any] = []
        self._chance = random.Random(seed)
        self._names: list[str] = [""]  # by the number of each connection
        self._events: list[tuple[float, int, Callable[[], object]]] = []
        self._order = itertools.count()
        self.send("", Follow())

    @property
    def view(self) -> Any:
        return self.room.view("contest", {})

    @property
    def ladder(self) -> dict[str, Any]:
        return {row.name: row for row in self.view["ladder"]}

    def connect(self, name: str, code: str, thinks_s: float = 0.0) -> None:
        """Run a program under a name. If one is running, give it this code."""
        is_running = name in self.programs
        move = load(code, self._chance.getrandbits(32))["move"]
        self.programs[name] = Program(move, thinks_s)
        if name not in self._names:
            self._names.append(name)
        if not is_running:
            connection = ("class", self._names.index(name))
            self._deliver(self._seating.join(connection, name, self.now, secret=True))

    def disconnect(self, name: str) -> None:
        del self.programs[name]
        self.send(name, Disconnect())

    def enter(self, name: str, code: str) -> None:
        member = self._seating.sign_up(name)
        self.room.entries.check_may_change(member)
        entry = Entry(f"{name}/{zlib.crc32(code.encode())}", len(code), FIRST_DAY + self.now)
        self.workers.documents[entry.document] = code.encode()
        self.programs.pop(name, None)
        self._deliver(self.room.take_entry(member, entry, self.now))

    def withdraw(self, name: str) -> None:
        self._deliver(self.room.withdraw_entry(self._seating.sign_up(name), self.now))

    def obey(self, order: Order) -> None:
        self._deliver(self.room.obey(order, self.now))

    def send(self, name: str, action: Action) -> None:
        self._deliver(self.room.handle(("class", self._names.index(name)), action, self.now))

    def at(self, time: float, event: Callable[[], object]) -> None:
        heapq.heappush(self._events, (time, next(self._order), event))

    def run(self, seconds: float) -> None:
        end = self.now + seconds
        while self._next_at() <= end:
            self._step()
        self.now = end

    def run_until(self, condition: Callable[[], object], step_s: float = 1) -> None:
        end = self.now + 100_000
        while not condition():
            assert self._next_at() < end, "it will never happen"
            self.run(step_s)

    def settle(self) -> dict[str, Any]:
        """Run a room that has no programs until nothing more happens, and return its ladder."""
        while self._next_at() < math.inf:
            self._step()
        return self.ladder

    def start_final(self, finalists: int) -> set[str]:
        """Start a final as the host does by default, and return who is in it."""
        self.obey(StartFinal(entrants=finalists))
        duels = self.view["final"]["rounds"][0]
        return {name for duel in duels for name in duel["names"] if name}

    def _next_at(self) -> float:
        return float(min(self.room.due, self._events[0][0] if self._events else math.inf))

    def _step(self) -> None:
        self.now = max(self.now, self._next_at())
        if self.room.due <= self.now:
            self._deliver(self.room.advance(self.now))
        else:
            heapq.heappop(self._events)[2]()

    def _deliver(self, effects: Effects) -> None:
        for errand in effects.errands:
            self.errands.append(errand)
            outcome, done_at = self.workers.do(errand, self.now)
            self.at(done_at, partial(self._hear, errand.id, outcome))
        for output in effects.outputs:
            if not isinstance(output, Notice):
                self.frames.append(output)
                continue
            name = self._names[output.to[1]]
            if isinstance(output.message, GameStart):
                self.meetings.update((name, other) for other in output.message.names)
            if not isinstance(output.message, State):
                self.heard.setdefault(name, []).append(output.message)
            elif name in self.programs:
                self._answer(name, output.message)

    def _hear(self, errand_id: str, outcome: object) -> None:
        self._deliver(self.room.hear(errand_id, outcome, self.now))

    def _answer(self, name: str, state: State) -> None:
        game = Game(position_of(state, self.room.rules, {}), name)
        if not game.alive:
            return
        program = self.programs[name]
        turn = Turn(heading_of(program.move(game) or game.direction), tick=state.tick)
        delay_s = program.thinks_s + self._chance.uniform(*_WIFI_S)
        self.at(self.now + delay_s, partial(self.send, name, turn))
