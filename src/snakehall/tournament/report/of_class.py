"""The report of `mark`: marks.csv, an HTML page for each pupil, and feedback.zip."""

import io
import os
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import get_args

from ...games.snake.causes import Cause
from ...match.player import Report
from ...mistakes import MistakeError
from ...players.python_file import PythonFile
from ...programs.sources import ProgramSource
from ...wording.quoting import printable
from ...wording.spreadsheets import rows_as_csv
from ..marking import Exam, Mark
from ..standings import Loss
from ..submissions.submission import Submission
from .feedback import Block, Code, Heading, Paragraph, sum_up, tell_conduct, tell_games
from .folder import ReportFolder, file_stems
from .html_page import as_html

Row = dict[str, object]

_LONGEST_SOURCE = 100_000  # bytes


def as_row(mark: Mark, exam: Exam) -> Row:
    """Return one pupil's row. A figure is None where nothing was played."""
    submission = mark.submission
    standing = mark.standing
    row: Row = {
        "name": submission.name,
        "id": submission.id,
        "mark": mark.mark,
        "file": submission.file,
        "problem": sum_up(submission.note_to_teacher, standing),
    }
    for opponent in exam.opponents:
        row[f"against {opponent}"] = mark.scores.get(opponent)
    row["faults"] = standing.faults if mark.points else None
    for cause in get_args(Cause):
        row[cause] = standing.deaths[cause] if mark.points else None
    row["uncertainty"] = mark.uncertainty
    return row | {"rules": exam.rules_name, "games": exam.games, "seed": exam.seed}


class ClassReport:
    """Each page is written as soon as its mark is known, so a large class takes no more memory."""

    def __init__(
        self, path: Path, submissions: Sequence[Submission], exam: Exam, tell: Report
    ) -> None:
        self._exam = exam
        stems = file_stems(f"{each.name} {each.id}".strip() for each in submissions)
        self._pages = {each: f"{stem}.html" for each, stem in zip(submissions, stems, strict=True)}
        names = [f"feedback/{page}" for page in self._pages.values()]
        self._folder = ReportFolder(path, ["marks.csv", "feedback.zip", *names], tell)
        _check_is_same_class(self._folder, set(names))
        self._zipped = io.BytesIO()
        self._zip = zipfile.ZipFile(self._zipped, "w", zipfile.ZIP_DEFLATED)

    def add(self, mark: Mark) -> None:
        page = _write_page(mark, self._exam).encode(errors="replace")
        name = self._pages[mark.submission]
        self._folder.write(f"feedback/{name}", page)
        self._zip.writestr(mark.submission.feedback_path or name, page)

    def finish(self, rows: Sequence[Row]) -> None:
        self._zip.close()
        self._folder.write("marks.csv", rows_as_csv(rows[0], (row.values() for row in rows)))
        self._folder.write("feedback.zip", self._zipped.getvalue())
        self._folder.finish()


def _check_is_same_class(folder: ReportFolder, pages: set[str]) -> None:
    """Refuse to replace a report if most of its pupils would be left with no mark."""
    earlier = {name for name in folder.earlier_files() if name.startswith("feedback/")}
    lost = len(earlier - pages)
    kept = len(earlier & pages)
    if lost > max(kept, 1):
        raise MistakeError(
            f"{printable(str(folder.path))} has the marks of {lost} other pupils, which would be "
            "lost. Move it, or give --report another folder."
        )


def _write_page(mark: Mark, exam: Exam) -> str:
    records = [
        (
            opponent,
            points.count(1),
            points.count(0.5),
            points.count(0),
            f"{mark.scores[opponent]:g}",
        )
        for opponent, points in mark.points.items()
    ]
    submission = mark.submission
    return as_html(
        _tell(mark, exam),
        name=submission.name,
        mark=mark.mark,
        file=submission.file,
        records=records,
    )


def _tell(mark: Mark, exam: Exam) -> Iterator[Block]:
    submission = mark.submission
    if mark.points:
        # The seed is left out, since a pupil who knew it could learn the games by heart.
        yield Paragraph(
            f"Your brain played {exam.games} games of {exam.rules_name} against each opponent. "
            "A win is one point and a draw is half a point, and your mark is your share of all the "
            f"points. In other games of the same kind it would typically differ by about "
            f"{mark.uncertainty:.0f}. "
            f"Your slowest move used {_share_of_time(mark, exam)} of its time."
        )
    if submission.problem:
        yield Paragraph(submission.problem)
    if submission.brain is None:
        return
    yield from tell_conduct(mark.standing)
    yield from tell_games(mark.standing, not submission.is_program, exam.preset, _title_of)
    assert isinstance(submission.work, PythonFile | ProgramSource)
    if not os.path.isfile(submission.work.path):
        return  # it is a starter whose main file has been renamed
    with open(submission.work.path, "rb") as file:
        source = file.read(_LONGEST_SOURCE).decode("utf-8-sig", errors="replace")
    yield Heading(2, "Your code")
    yield Code(_with_line_numbers(source), title="Show the code that was marked")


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
