"""Counting a brain's trials, until it has passed or failed."""

from collections.abc import Sequence
from typing import NamedTuple

from .task import Task
from .trials import Outcome


class Verdict(NamedTuple):
    """How a check has ended, with its last trial."""

    passed: bool
    why: str
    states: list[dict[str, object]]
    shown: int
    seed: int


class Check:
    """A brain must pass the trials of each seed, one seed after another."""

    def __init__(self, task: Task, seeds: Sequence[int]) -> None:
        self.seed, *self._later_seeds = seeds
        self.number = 0  # of the next trial
        self.wins = 0
        self.verdict: Verdict | None = None
        self._task = task

    def note(self, outcome: Outcome) -> None:
        task = self._task
        self.number += 1
        if outcome.is_won:
            self.wins += 1
        has_won_enough = self.wins >= task.wins_needed
        can_win_enough = self.wins + task.trials - self.number >= task.wins_needed
        if has_won_enough and self._later_seeds:
            self.seed = self._later_seeds.pop(0)
            self.number = 0
            self.wins = 0
        elif has_won_enough or outcome.is_a_fault or not can_win_enough:
            why = self._explain(outcome)
            self.verdict = Verdict(has_won_enough, why, outcome.states, outcome.shown, self.seed)

    def _explain(self, last: Outcome) -> str:
        if last.is_won or last.is_a_fault or not self._task.against:
            return last.why
        return (
            f"You won {self.wins} and lost {self.number - self.wins}, so you cannot win "
            f"{self._task.wins} of {self._task.trials}. This is the last game. {last.why}"
        )
