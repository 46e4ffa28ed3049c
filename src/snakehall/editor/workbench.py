"""A brain in a Web Worker. The page calls `Workbench`'s methods, with JSON each way."""

import dataclasses
import io
import random
import sys
from collections.abc import Callable
from functools import partial

# These are imported by name, so that a slip such as `time.monotonic = 0` cannot reach them.
from json import dumps, loads
from time import monotonic
from types import SimpleNamespace
from typing import Any, NoReturn

from ..brains.game import Game
from ..brains.printing import Printed
from ..challenges.task import Task
from ..games.snake.causes import Cause
from ..games.snake.rules import PRESETS, SnakeRules
from ..match.match import YOU, Match, player_seed
from ..match.player import KEPT_OUTPUT, Moment, Player
from ..match.verdicts import explain_choice, tell_place
from ..players.house_bot import HouseBot
from ..replays.form import Form
from ..replays.snapshot import MatchSnapshots, position_of
from ..wording.numbering import number_repeats
from .brain import EditorBrain
from .checking import Checking
from .interpreter import InterpreterState
from .report_card import ReportCard

# Some games never end, so a series scores each as it stands after this many ticks.
SERIES_TICKS = 1000
_BATCH_S = 0.1

_AS_JSON: Form[dict[str, object]] = Form(partial(dict, type="state"), dict, absent=None)


class _NoKeyboard(io.TextIOBase):
    """Standard input, which says why there is nothing to read."""

    def read(self, size: int | None = -1) -> NoReturn:
        raise EOFError(
            "a brain cannot use input(), since nobody types while it plays. "
            "All that it can know is in `game`."
        )

    def readline(self, size: int = -1) -> NoReturn:  # type: ignore[override]
        self.read()


class Workbench:
    """`on_thinking` is told when the brain's own code starts and stops, so that it can be timed."""

    def __init__(self, on_thinking: Callable[[bool], None]) -> None:
        self._yours = EditorBrain(on_thinking)
        self._printed = Printed(KEPT_OUTPUT)
        self._clean = InterpreterState()

    def call(self, method: str, arguments: str) -> str:
        self._yours.problem = None
        result = getattr(self, method)(*loads(arguments))
        reply = {
            "result": result,
            "printed": self._printed.take(),
            "problem": self._yours.problem,
            "concerns": self._yours.card.concerns(),
        }
        return dumps(reply)

    def load(self, source: str) -> bool:
        """Load a new version of the brain. If that fails, the one before plays on."""
        as_it_was = InterpreterState()
        self._clean_up()
        random.seed()
        if self._yours.load(source):
            self._yours.card = ReportCard()
            return True
        as_it_was.restore()
        self._printed.install()
        return False

    def start(
        self,
        source: str,
        preset: str,
        against: list[str],
        seed: int,
        move_ms: int = 0,
        continues_series: bool = False,
    ) -> object:
        """Start the same game as `snakehall solo` plays with these options.

        A move that takes over `move_ms` is played, but noted. A series has one report card.
        """
        self._clean_up()
        if not continues_series:
            self._yours.card = ReportCard()
        rivals = number_repeats(against)
        self._players: dict[str, Player] = {YOU: self._yours}
        for place, (name, kind) in enumerate(zip(rivals, against, strict=True), 1):
            self._players[name] = HouseBot(kind, random.Random(player_seed(seed, place)))
        self._match = Match(PRESETS[preset], list(self._players), seed, move_ms=move_ms)
        self._snapshots = MatchSnapshots(_AS_JSON, self._match, bots=rivals)
        random.seed(player_seed(seed, 0))
        return self._frame() if self._yours.load(source) else None

    def step(self) -> object:
        self._match.step(self._match.ask(self._players))
        return self._frame()

    def hurry(self) -> object:
        """Play on with one game of a series, for a moment or until it can be scored."""
        match = self._match
        until = monotonic() + _BATCH_S
        while not self._can_be_scored() and monotonic() < until:
            match.step(match.ask(self._players))
        return self._frame() | {"over": self._can_be_scored()}

    def begin_check(
        self, source: str, task: dict[str, Any], seeds: list[int], move_ms: int
    ) -> object:
        """Begin to check the brain against a challenge. Call `go_on_checking` for the verdict."""
        self._clean_up()
        self._checking = Checking(self._yours, self._printed, source, Task(**task), seeds, move_ms)
        return self.go_on_checking()

    def go_on_checking(self) -> object:
        until = monotonic() + _BATCH_S
        return self._checking.go_on(lambda: monotonic() < until)

    def answer(
        self,
        rules: dict[str, Any],
        state: dict[str, Any],
        deaths: dict[str, Cause],
        name: str,
        first_tick: int = 0,
    ) -> object:
        """Return the brain's move for a state from the server."""
        known_rules = {key.name: rules[key.name] for key in dataclasses.fields(SnakeRules)}
        position = position_of(
            _with_attributes(state), SnakeRules(**known_rules), deaths, first_tick
        )
        self._yours.ask(Moment(Game(position, name), "", position.tick))
        return self._yours.answer()

    def _clean_up(self) -> None:
        """Undo what earlier versions of the brain have done to Python."""
        self._clean.restore()
        self._printed.install()
        sys.stdin = _NoKeyboard()

    def _can_be_scored(self) -> bool:
        return self._match.is_over_for(YOU) or self._match.tick >= SERIES_TICKS

    def _frame(self) -> dict[str, object]:
        match = self._match
        result = match.result()
        yours = result.finishes[YOU]
        cause = match.deaths.get(YOU)
        last_move = explain_choice(yours.last_choice, YOU) if cause and yours.last_choice else ""
        status = {"tick_ms": match.move_ms, "paused": False, "restarting": False, "round": None}
        return {
            "state": self._snapshots.take(match.tick, status),
            "wraps": match.rules.edges == "wrap",
            "always_grows": match.rules.always_grows,
            "over": match.is_over_for(YOU),
            "cause": cause,
            "rank": yours.rank,
            "won": result.winner == YOU,
            "food": yours.food,
            "steered": self._yours.card.steers > 0,
            "place": tell_place(result, YOU),
            "last_move": last_move,
        }


class _Message(SimpleNamespace):
    def __getattr__(self, key: str) -> None:
        """The server leaves out a key that does not apply."""


def _with_attributes(value: Any) -> Any:
    """Give decoded JSON the shape of the server's own messages: attributes and tuples."""
    if isinstance(value, dict):
        return _Message(**{key: _with_attributes(item) for key, item in value.items()})
    if isinstance(value, list):
        return tuple(map(_with_attributes, value))
    return value
