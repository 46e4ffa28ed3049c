"""One game between entrants, which moves on once they have all answered."""

import itertools
import math
import random
from collections.abc import Callable, Mapping, Sequence
from itertools import product

from ...brains.directions import heading_of
from ...brains.game import Game
from ...brains.house_bots import HOUSE_BOTS
from ...match.match import HeadlessGame
from ...messages import Message
from ...names import name_key
from ...replays.recorder import Recording
from ...replays.state import Death
from ..seats import Seat
from ..snake.messages import GameOver, GameStart, Turn
from .entrant import Entrant
from .rules import ContestRules

Tell = Callable[[Seat, Message], None]


class LiveGame:
    """A snake is known by its place in `names`. One with no connection goes straight on."""

    def __init__(
        self,
        id: str,
        rules: ContestRules,
        entrants: Sequence[Entrant],
        bots: Mapping[str, str],
        first_tick: int,
        chance: random.Random,
        tell: Tell,
    ) -> None:
        """`bots` has the kind of each house bot in it, by name."""
        ids = {entrant.seat.id: entrant.seat.name for entrant in entrants}
        spare_ids = (n for n in itertools.count() if n not in ids)
        ids |= dict(zip(spare_ids, bots, strict=False))
        self.id, self.ids = id, sorted(ids)
        self.names = tuple(ids[n] for n in self.ids)
        self.places = {name_key(name): place for place, name in enumerate(self.names)}
        self.game = HeadlessGame(rules, self.names, chance.getrandbits(63))
        self.recording = Recording(self.game, bots, self.ids, first_tick, rules.move_ms)
        self.late_moves = [0] * len(self.names)
        self.pace_s = rules.min_move_ms / 1000  # the shortest turn
        self.due, self.over = math.inf, False
        self.present = {self.places[entrant.key]: entrant for entrant in entrants}
        self._brains = {
            self.names.index(name): HOUSE_BOTS[kind](chance) for name, kind in bots.items()
        }
        self._rules, self._tell = rules, tell

    def start(self, now: float) -> None:
        for entrant in list(self.present.values()):
            self.welcome(entrant)
        self.restart_clock(now)

    def welcome(self, entrant: Entrant) -> None:
        """At the start, or when it has come back to its seat."""
        self.present[self.places[entrant.key]] = entrant
        self._tell(entrant.seat, GameStart(self.id, self.names, self._rules.move_ms))
        self._ask(entrant)

    def hear(self, entrant: Entrant, turn: Turn) -> None:
        place = self.places[entrant.key]
        if (
            entrant.note_turn(turn, self.recording.state.tick)
            and self.present.get(place) is entrant
        ):
            if snake := self.game.engine.snakes.get(place):
                snake.steer(turn.direction, turn.queued, self._rules.can_reverse)
            self.reckon()

    def lose(self, key: str) -> None:
        self.present.pop(self.places[key], None)
        self.reckon()

    def restart_clock(self, now: float) -> None:
        self._asked_at = now
        self.reckon()

    def reckon(self) -> None:
        """Works out when it is due."""
        wait_s = self.pace_s
        for entrant in self.present.values():
            if not entrant.answered:
                wait_s = max(wait_s, self._rules.move_ms / 1000)
        self.due = self._asked_at + wait_s

    def step(self, now: float) -> list[str]:
        """Returns the keys of those for whom it is now over."""
        game, living = self.game, self.game.engine.snakes
        for place, entrant in self.present.items():
            self.late_moves[place] += entrant.silent
        if self._brains:
            self._steer_bots()
        deaths = game.step().deaths
        self.recording.note()
        self.over = game.over
        out = [*deaths, *living] if self.over else [*deaths]
        if out:
            self._tell_of_endings(out)
        for entrant in self.present.values():
            self._ask(entrant)
        self.restart_clock(now)
        return [name_key(self.names[place]) for place in out]

    def call_off(self) -> None:
        """It counts for nothing, but everyone in it hears that it is over."""
        for place, entrant in self.present.items():
            self._tell(entrant.seat, GameOver(self.id, self.game.ranks()[place]))

    def _steer_bots(self) -> None:
        position = self.game.position(self._rules.move_ms)
        for place, brain in self._brains.items():
            if place in self.game.engine.snakes and (
                way := brain(Game(position, self.names[place]))
            ):
                self.game.turn(place, heading_of(way))

    def _tell_of_endings(self, places: list[int]) -> None:
        deaths = [event for event in self.recording.events if isinstance(event, Death)]
        for death, hearer in product(deaths, self.present.values()):
            self._tell(hearer.seat, death)
        ranks = self.game.ranks()
        for place in places:
            if entrant := self.present.pop(place, None):
                self._tell(entrant.seat, GameOver(self.id, ranks[place]))
                if place in self.game.engine.snakes:
                    entrant.note_asked()  # a program that knows nothing of games will answer
                self._tell(entrant.seat, self.recording.state)

    def _ask(self, entrant: Entrant) -> None:
        entrant.note_asked()
        self._tell(entrant.seat, self.recording.state)
