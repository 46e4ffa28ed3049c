"""The code in the editor, as a player."""

import linecache
from collections.abc import Callable, Collection

# This is imported by name, so that a slip such as `time.monotonic = 0` cannot reach it.
from time import monotonic
from typing import Any

from ..brains.directions import Direction
from ..brains.loading import BrainError, LoadedBrain
from ..match.player import Moment, Player
from .report_card import ReportCard

FILE = "brain.py"


class EditorBrain(Player):
    """`problem` is what the page should show about it."""

    def __init__(self, on_thinking: Callable[[bool], None]) -> None:
        super().__init__()
        self.problem: dict[str, object] | None = None
        self.card = ReportCard()
        self._on_thinking = on_thinking
        self._brain: LoadedBrain | None = None

    def load(self, source: str, withheld: Collection[str] = ()) -> bool:
        # A traceback then shows its lines, though they are in no file.
        linecache.cache[FILE] = (len(source), None, source.splitlines(keepends=True), FILE)
        brain = self._try(LoadedBrain, FILE, source.encode(errors="replace"), False, withheld)
        if brain is None:
            return False
        self._brain = brain
        return True

    def ask(self, moment: Moment) -> None:
        self._game = moment.game
        self._turn = moment.turn

    def answer(self) -> Direction | None:
        if self._brain is None:
            return None
        earlier_problem = self.problem
        allowed_ms = self._game.tick_ms
        began = monotonic()
        move: Direction | None = self._try(self._brain, self._game, self._turn)
        if self.problem is not earlier_problem:
            self.card.note_fault()
        else:
            self.conduct.note_answer(move)
            self.card.note_answer(move, (monotonic() - began) * 1000, allowed_ms)
        return move

    def _try(self, function: Any, *arguments: object) -> Any:
        if self.problem and self.problem["endless"]:
            return None
        try:
            self._on_thinking(True)
            return function(*arguments)
        except BrainError as error:
            lines = [line for file, line in error.places if file == FILE]
            endless = error.kind == "stopped"
            self.problem = {
                "text": f"{error}\n" if endless else str(error),  # the page adds a line to that
                "line": lines[-1] if lines else None,
                "endless": endless,
            }
            return None
        finally:
            self._on_thinking(False)
