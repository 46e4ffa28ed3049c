"""Workers that do a contest's errands in this process, on a virtual clock, with no sandbox."""

from collections.abc import Callable
from functools import cache
from random import Random
from types import CodeType, SimpleNamespace
from typing import Any
from unittest.mock import patch

from snakehall.brains.directions import Direction, read_direction
from snakehall.match.player import Moment, Player
from snakehall.rooms.contest import thinking
from snakehall.rooms.contest.plan import Hosted, Plan
from snakehall.rooms.errands import Errand, Hosting, Urgency

_USUAL_MOVE_S = 0.0003


def load(code: str | bytes, luck: int) -> dict[str, Any]:
    """Run a brain's file. It has dice of its own in `chance`, and may set `MOVE_S`."""
    names = {"chance": Random(luck), "MOVE_S": _USUAL_MOVE_S}
    exec(_compiled(code), names)
    return names


@cache
def _compiled(code: str | bytes) -> CodeType:
    return compile(code, "brain.py", "exec")


class _Brain(Player):
    def __init__(self, code: bytes, luck: int, spend: Callable[[float], None]) -> None:
        super().__init__()
        self._names = load(code, luck)
        self._spend = spend

    def ask(self, moment: Moment) -> None:
        self._game = moment.game

    def answer(self) -> Direction | None:
        self._spend(self._names["MOVE_S"])
        try:
            move = self._names["move"](self._game)
        except Exception as error:
            self._fault(repr(error))
            return None
        self.conduct.note_answer(move)
        return read_direction(move) if move else None


class SimulatedWorkers:
    """There is one for each urgency. A document is a brain's code, as it is."""

    size = 1
    hosting: Hosting = "on"

    def __init__(self) -> None:
        self.documents: dict[str, bytes] = {}
        self.cpu_s = 0.0
        self._free_at = dict.fromkeys(Urgency, 0.0)

    def do(self, errand: Errand, now: float) -> tuple[object, float]:
        """Return an errand's outcome, and when the room should hear it."""
        began_s = self.cpu_s
        clock = SimpleNamespace(process_time=lambda: self.cpu_s)
        with patch.multiple(thinking, time=clock, open_entry=self._open_entry):
            outcome = errand.work({key: self.documents[key] for key in errand.documents})
        done_at = max(self._free_at[errand.urgency], now) + self.cpu_s - began_s
        self._free_at[errand.urgency] = done_at
        return outcome, done_at

    def _open_entry(self, plan: Plan, hosted: Hosted, code: bytes, is_hurried: bool) -> Player:
        return _Brain(code, hosted.luck, self._spend)

    def _spend(self, seconds: float) -> None:
        self.cpu_s += seconds
