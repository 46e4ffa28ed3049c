"""Playing a class's duels, so that no brain holds up the others.

Brains take the cores in the order of the class list, one core each while others wait. One that has
used its share of time goes to the back, and has a larger share when its turn comes again. A game
that would take much of a share is given up, and is played again then. So the quick ones finish
first, and little is wasted on the slow. None of this changes any mark.
"""

import math
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ..mistakes import MistakeError
from ..players.limits import GaveUpError
from ..players.sources import BrainSource
from ..pool.batch import Batch
from ..pool.worker import Job
from .exam import Exam
from .mark import Mark
from .referee import Heat, Played, Referee

FIRST_SHARE_S = 30
_SHARE_GROWTH = 4
_GAMES_IN_A_SHARE = 3  # at least


@dataclass(eq=False)
class _Candidate:
    """One brain that is being marked."""

    digest: str
    brain: BrainSource
    unplayed: list[int]  # the duels that are not yet started
    mark: Mark = field(default_factory=Mark)
    uncounted: dict[int, Played] = field(default_factory=dict)  # until those before them are done
    has_loaded: bool = False  # it is tried once, before its first game
    running: int = 0
    share_s: float = field(default_factory=lambda: FIRST_SHARE_S)
    used_s: float = 0

    @property
    def games_done(self) -> int:
        return self.mark.standing.games + len(self.uncounted)


class _Task(NamedTuple):
    job: Job
    candidate: _Candidate
    duel: int | None  # loading a brain has none


class Marking:
    def __init__(self, exam: Exam, brains: Mapping[str, BrainSource], workspace: Path) -> None:
        """`brains` has each by its digest. Programs are built in `workspace`."""
        opponents = {name: brain.built(workspace) for name, brain in exam.opponents.items()}
        self._exam = replace(exam, opponents=opponents)
        self._left = [
            _Candidate(digest, brain.built(workspace).anonymous(), list(range(len(exam.duels))))
            for digest, brain in brains.items()
        ]
        self._running: dict[Job, tuple[_Task, float]] = {}  # with the time when each began
        self._games_done = 0
        self._used_s = 0.0

    def run(self, pool: Batch) -> Iterator[tuple[str, Mark] | None]:
        """Yield each digest with its mark, as soon as that is finished. In between, yield None."""
        self._check_opponents(pool)
        while not self.is_done:
            self._start_games(pool)
            finished = [self.note(job, result) for job, result in pool.wait()]
            self._start_games(pool)  # so that the cores work while the marks are written
            yield from filter(None, finished)
            yield None

    @property
    def is_done(self) -> bool:
        return not self._left

    def take_job(self, can_start: Callable[[frozenset[str]], bool]) -> Job | None:
        """Return the next job whose URLs are free. The caller has it done, and calls `note`."""
        in_turn = sorted(self._left, key=lambda each: (each.running, each.share_s))
        tasks = (task for candidate in in_turn for task in self._tasks_of(candidate))
        task = next((each for each in tasks if can_start(each.job.urls)), None)
        if task is None:
            return None
        if task.duel is not None:
            task.candidate.unplayed.remove(task.duel)
        task.candidate.running += 1
        self._running[task.job] = task, time.monotonic()
        return task.job

    def note(self, job: Job, result: Any) -> tuple[str, Mark] | None:
        """Take in a job's result. If that finishes a brain, return its digest and its mark."""
        finished = self._note(job, result)
        if finished is None:
            return None
        self._left.remove(finished)
        return finished.digest, finished.mark

    @property
    def share_done(self) -> float:
        """How many of all the games have been played, from 0 to 1."""
        games_left = sum(len(self._exam.duels) - each.games_done for each in self._left)
        return self._games_done / max(self._games_done + games_left, 1)

    def seconds_left(self, cores: int) -> float | None:
        """Guess from each brain's own pace, or from everyone's if it has not played yet."""
        if not self._games_done:
            return None
        total_s = 0.0
        for each in self._left:
            usual_pace_s = self._used_s / self._games_done
            pace_s = each.used_s / max(each.games_done, 1) if each.used_s else usual_pace_s
            total_s += pace_s * (len(self._exam.duels) - each.games_done)
        return total_s / cores

    def _check_opponents(self, pool: Batch) -> None:
        opponents = self._exam.opponents
        failures = self._exam.referee.check_all(opponents.values(), pool)
        for name, failure in zip(opponents, failures, strict=True):
            if failure:
                raise MistakeError(f"The opponent {name} cannot play: {next(iter(failure.faults))}")

    def _start_games(self, pool: Batch) -> None:
        while pool.can_start() and (job := self.take_job(pool.can_start)):
            pool.start(job)

    def _tasks_of(self, candidate: _Candidate) -> Iterator[_Task]:
        """Yield what could be started for a candidate now."""
        referee = self._exam.referee
        brain = candidate.brain
        if candidate.has_loaded:
            # With nobody else to mark, there is no reason to give a game up.
            is_alone = len(self._left) == 1
            most_s = math.inf if is_alone else candidate.share_s / _GAMES_IN_A_SHARE
            for duel in candidate.unplayed:
                heat = self._exam.heat(duel, brain)
                yield _Task(Job(partial(_play, referee, heat, most_s), heat.urls), candidate, duel)
        elif not candidate.running:
            yield _Task(Job(partial(referee.check, brain), brain.urls), candidate, None)

    def _note(self, job: Job, result: Any) -> _Candidate | None:
        """Take in a job's result, and return its candidate if that has now finished."""
        (_, candidate, duel), began = self._running.pop(job)
        candidate.running -= 1
        if duel is not None:
            return self._note_game(candidate, duel, result, time.monotonic() - began)
        if result:
            candidate.mark.standing.note_failure(result)
            return candidate
        candidate.has_loaded = True
        return None

    def _note_game(
        self, candidate: _Candidate, duel: int, played: Played | None, took_s: float
    ) -> _Candidate | None:
        candidate.used_s += took_s
        if played is None or candidate.used_s > candidate.share_s:
            candidate.share_s *= _SHARE_GROWTH
        if played is None:
            candidate.unplayed.insert(0, duel)
            return None

        self._games_done += 1
        self._used_s += took_s
        # They are counted in order, so that a page shows the same games on any computer.
        candidate.uncounted[duel] = played
        while (duel := candidate.mark.standing.games) in candidate.uncounted:
            opponent, _ = self._exam.duels[duel]
            candidate.mark.note_game(opponent, candidate.uncounted.pop(duel))
        return candidate if duel == len(self._exam.duels) else None


def _play(referee: Referee, heat: Heat, most_s: float) -> Played | None:
    try:
        return referee.play(heat, most_s)
    except GaveUpError:
        return None
