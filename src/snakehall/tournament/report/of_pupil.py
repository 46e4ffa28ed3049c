"""One pupil's mark, as her row of marks.csv and as her page of feedback."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from ...games.snake.causes import Cause
from ...players.outlines import read_source
from ...players.python_brain import HOME, PythonBrain
from ...players.python_file import PythonFile
from ...programs.sources import ProgramSource
from ..exam import Exam
from ..mark import DRAW, WIN, Mark
from ..standings import Loss, Standing
from ..submissions.submission import Submission
from .feedback import Block, Code, Heading, Paragraph, sum_up, tell_conduct, tell_games
from .html_page import as_html
from .next_step import next_step

Row = dict[str, object]

_LONGEST_SOURCE = 100_000  # characters


def as_row(submission: Submission, mark: Mark, exam: Exam) -> Row:
    """Return one pupil's row. A figure is None where nothing was played."""
    standing = _in_her_own_words(submission, mark.standing)
    problem = sum_up(submission.note_to_teacher, standing)
    if mark.late_games:
        problem = f"{_tell_of_lateness(mark)} {problem} --move-ms gives everyone more time."
    row: Row = {
        "name": submission.name,
        "id": submission.id,
        "mark": mark.mark,
        "file": submission.file,
        "problem": problem,
    }
    for opponent in exam.opponents:
        row[f"against {opponent}"] = mark.scores.get(opponent)
    row["faults"] = standing.faults if mark.points else None
    for cause in get_args(Cause):
        row[cause] = standing.deaths[cause] if mark.points else None
    row["uncertainty"] = mark.uncertainty
    test = exam.test
    return row | {
        "rules": test.rules,
        "games": test.games,
        "seed": test.seed,
        "move_ms": test.move_ms,
    }


def write_page(submission: Submission, mark: Mark, exam: Exam) -> bytes:
    records = [
        (
            opponent,
            points.count(WIN),
            points.count(DRAW),
            points.count(0),
            f"{mark.scores[opponent]:g}",
        )
        for opponent, points in mark.points.items()
    ]
    page = as_html(
        _tell(submission, mark, exam),
        name=submission.name,
        mark=mark.mark,
        file=submission.file,
        records=records,
    )
    return page.encode(errors="replace")


def _tell(submission: Submission, mark: Mark, exam: Exam) -> Iterator[Block]:
    standing = _in_her_own_words(submission, mark.standing)
    if mark.points:
        # The seed is left out, since a pupil who knew it could learn the games by heart.
        yield Paragraph(
            f"Your brain played {exam.games} games of {exam.rules_name} against each opponent. "
            "A win is one point and a draw is half a point, and your mark is your share of all the "
            f"points. In other games of the same kind it would typically differ by about "
            f"{mark.uncertainty:.0f}. "
            f"Your slowest move used {_share_of_time(mark, exam)} of its time."
        )
    if mark.late_games:
        yield Paragraph(_tell_of_lateness(mark))
    if submission.problem:
        yield Paragraph(submission.problem)
    if submission.brain is None:
        return
    yield from tell_conduct(standing, is_one_game=True)
    yield from tell_games(standing, not submission.is_program, exam.preset, _title_of)
    if source := _source_of(submission):
        yield Heading(2, "Your code")
        yield Code(_with_line_numbers(source), title="Show the code that was marked")
    yield Heading(2, "Your next step")
    yield Paragraph(next_step(standing))


def _source_of(submission: Submission) -> str:
    work = submission.work
    if isinstance(work, PythonBrain):
        source = bytes(work.files.get(HOME + work.main, b""))
    elif isinstance(work, PythonFile | ProgramSource) and work.path.is_file():
        source = read_source(work.path)
    else:
        return ""
    return source.decode()[:_LONGEST_SOURCE]


def _share_of_time(mark: Mark, exam: Exam) -> str:
    share = mark.standing.conduct.slowest_ms / exam.referee.move_ms
    if share > 1:
        return "more than all"
    return "under 1%" if share < 0.01 else f"{share:.0%}"


def _title_of(loss: Loss) -> str:
    (opponent,) = loss.rivals
    return f"Lost to {opponent}" if loss.rank > 1 else f"A draw with {opponent}"


def _with_line_numbers(source: str) -> str:
    lines = source.expandtabs(4).replace("\r\n", "\n").replace("\r", "\n").rstrip().split("\n")
    return "\n".join(f"{number:3}  {line}" for number, line in enumerate(lines, 1))


def _tell_of_lateness(mark: Mark) -> str:
    return (
        f"It was too slow: a move came late in {mark.late_games} of the games that it did not win."
    )


def _in_her_own_words(submission: Submission, standing: Standing) -> Standing:
    """Give her file its own name back, in the faults of a brain that played under another."""
    brain = submission.brain
    if not isinstance(brain, PythonBrain) or not standing.conduct.faults:
        return standing
    played_as = re.compile(
        rf'(?m)(^|(?<=File "/brain/)){re.escape(brain.anonymous().main)}(?=[ ":])'
    )
    own_name = submission.own_name or brain.main
    faults = {
        played_as.sub(lambda _: own_name, text): times
        for text, times in standing.conduct.faults.items()
    }
    return replace(standing, conduct=replace(standing.conduct, faults=Counter(faults)))
