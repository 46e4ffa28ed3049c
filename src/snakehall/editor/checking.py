"""Checking the editor's brain against a challenge, a little at a time."""

import random
from collections.abc import Callable

from ..brains.printing import Printed
from ..challenges.check import Check
from ..challenges.task import Task
from ..challenges.trials import Trial, luck_in, open_trial
from .brain import EditorBrain


class Checking:
    def __init__(
        self,
        brain: EditorBrain,
        printed: Printed,
        source: str,
        task: Task,
        seeds: list[int],
        move_ms: int,
    ) -> None:
        self._brain = brain
        self._printed = printed
        self._source = source
        self._task = task
        self._move_ms = move_ms
        self._check = Check(task, seeds)
        self._trial: Trial | None = None
        self._output = ""  # of the present trial, which alone is shown

    def go_on(self, has_time: Callable[[], bool]) -> dict[str, object]:
        check = self._check
        while check.verdict is None and has_time():
            self._step()
        self._output += self._printed.take()
        if check.verdict is None:
            return {"played": check.number, "wins": check.wins}
        return {"verdict": check.verdict._asdict(), "output": self._output}

    def _step(self) -> None:
        check = self._check
        if self._trial is None:
            self._trial = open_trial(self._task, check.seed, check.number, self._move_ms)
            self._printed.take()
            self._output = ""
            self._brain.problem = None
            random.seed(luck_in(check.seed, check.number))
            if not self._brain.load(self._source, self._task.withheld):
                self._trial.give_up()
        else:
            self._trial.step(self._brain)
        if self._trial.outcome:
            check.note(self._trial.outcome)
            self._trial = None
