"""Marking a class: every brain plays the same duels, against the same opponents.

Nothing about a pupil reaches a duel. The brain is always called "you", its file is always
brain.py, and the seeds depend only on the test. So the same code always gets the same mark.
"""

import math
import statistics
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from ..match.match import YOU
from ..mistakes import MistakeError
from ..players.sources import BrainSource
from .pool import Job, Pool, count_cores
from .referee import Heat, Played, Referee
from .standings import Standing
from .submissions.submission import Submission

_WIN = 1.0
_DRAW = 0.5


@dataclass(frozen=True)
class Exam:
    """What every pupil's brain is put through."""

    referee: Referee
    rules_name: str
    preset: str
    opponents: Mapping[str, BrainSource]  # by name
    games: int  # against each of them
    seed: int

    @property
    def length(self) -> int:
        return self.games * len(self.opponents)

    def heats(self, brain: BrainSource) -> Iterator[Heat]:
        for name, opponent in self.opponents.items():
            for number in range(1, self.games + 1):
                places = [(YOU, brain), (name, opponent)]
                if number % 2 == 0:
                    places.reverse()
                yield Heat.of(number, self.seed, f"{name}/{number}", dict(places))


@dataclass
class Mark:
    submission: Submission
    standing: Standing = field(default_factory=lambda: Standing(YOU))
    points: dict[str, list[float]] = field(default_factory=dict)  # of each game, by opponent

    @property
    def mark(self) -> float | None:
        """The share of all the points, from 0 to 100, or None if nothing was played."""
        every_game = [points for games in self.points.values() for points in games]
        return _percent(every_game) if every_game else None

    @property
    def scores(self) -> dict[str, float]:
        return {opponent: _percent(games) for opponent, games in self.points.items()}

    @property
    def uncertainty(self) -> float | None:
        """The mark's standard error, which is how far it would typically move on other seeds."""
        if not self.points:
            return None
        variance = 0.0
        for games in self.points.values():
            # With half a game's doubt added, since a clean record has shown no variation.
            variance += len(games) * statistics.pvariance(games) + _DRAW**2
        return round(100 * math.sqrt(variance) / self.standing.games, 1)

    def note_game(self, played: Played) -> None:
        self.standing.note_game(played)
        result = played.result
        (opponent,) = result.finishes.keys() - {YOU}
        points = {YOU: _WIN, None: _DRAW}.get(result.winner, 0.0)
        self.points.setdefault(opponent, []).append(points)


def mark_class(exam: Exam, submissions: Sequence[Submission]) -> Generator[Mark | None, None, None]:
    """Yield each pupil's mark as soon as it is finished, and None after each game.

    Those who cannot play come first.
    """
    with closing(Pool(count_cores())) as pool:
        _check_opponents(exam, pool)
        players = []
        for submission, mark in zip(submissions, _load_all(exam, submissions, pool), strict=True):
            if submission.brain and mark.standing.loaded:
                players.append(submission)
            else:
                yield mark

        results = pool.run(job for each in players for job in _duels(exam, each))
        for submission in players:
            mark = Mark(submission)
            for played in islice(results, exam.length):
                mark.note_game(played)
                yield None
            yield mark


def _check_opponents(exam: Exam, pool: Pool) -> None:
    jobs = [Job(partial(exam.referee.check, brain)) for brain in exam.opponents.values()]
    for name, conduct in zip(exam.opponents, pool.run(jobs), strict=True):
        if conduct:
            raise MistakeError(f"The opponent {name} cannot play: {next(iter(conduct.faults))}")


def _load_all(exam: Exam, submissions: Sequence[Submission], pool: Pool) -> list[Mark]:
    """Start each brain once, and note those that fail."""
    marks = [Mark(submission) for submission in submissions]
    tried = [(mark, mark.submission.brain) for mark in marks if mark.submission.brain]
    jobs = [Job(partial(exam.referee.check, brain.anonymous())) for _, brain in tried]
    for (mark, _), conduct in zip(tried, pool.run(jobs), strict=True):
        if conduct:
            mark.standing.note_failure(conduct)
    return marks


def _duels(exam: Exam, submission: Submission) -> Iterator[Job]:
    assert submission.brain
    for heat in exam.heats(submission.brain.anonymous()):
        yield Job(partial(exam.referee.play, heat), heat.urls)


def _percent(points: list[float]) -> float:
    return round(100 * statistics.fmean(points), 1)
