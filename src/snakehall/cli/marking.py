"""Playing a class's duels in a terminal: what is shown meanwhile, and what Ctrl+C does."""

import signal
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from ..course.known_code import find_class_copies
from ..players.console import Console
from ..players.python_brain import PythonBrain
from ..pool.batch import Batch
from ..tournament.copies import source_of
from ..tournament.exam import Exam
from ..tournament.mark import Mark
from ..tournament.marking import Marking
from ..tournament.report.mark_book import MarkBook
from ..tournament.report.of_class import ClassReport
from ..tournament.report.of_pupil import Row, as_row
from ..tournament.submissions.submission import Submission
from ..wording.quoting import printable
from ..wording.suggestions import first_few
from .progress import about, progress_bar
from .sandbox import prepare_sandbox

_MOST_NAMED = 3
_BETWEEN_LINES_S = 60  # where there is no terminal to show a bar


def load_only(exam: Exam, submissions: Sequence[Submission], pool: Batch) -> list[Row]:
    """Return a row for everyone, with what goes wrong when her brain is loaded in the sandbox."""
    marks = {each: Mark() for each in submissions}
    brains = {each: each.brain for each in submissions if isinstance(each.brain, PythonBrain)}
    prepare_sandbox(brains.values())
    failures = exam.referee.check_all((each.anonymous() for each in brains.values()), pool)
    for submission, failure in zip(brains, failures, strict=True):
        if failure:
            marks[submission].standing.note_failure(failure)
    return [as_row(submission, mark, exam) for submission, mark in marks.items()]


def name_copies(submissions: Sequence[Submission]) -> dict[Submission, str]:
    """Return the classmate, house bot or example that each one's code is nearly the same as."""
    brains = (each.work.untrusted() if each.work else None for each in submissions)
    works = {at: source_of(it) for at, it in enumerate(brains) if isinstance(it, PythonBrain)}
    return {
        submissions[at]: known if classmate is None else submissions[classmate].name
        for at, (classmate, known) in find_class_copies(works).items()
    }


def mark_all(
    exam: Exam, book: MarkBook, writer: ClassReport | None, workspace: Path, pool: Batch
) -> None:
    """Mark whoever is waiting in the book, until all are done or Ctrl+C is pressed."""
    try:
        with suppress(KeyboardInterrupt):
            if book.waiting:
                _play(exam, book, writer, workspace, pool)
    finally:
        if writer:
            with _ctrl_c_held_back():
                writer.write()


def _play(
    exam: Exam, book: MarkBook, writer: ClassReport | None, workspace: Path, pool: Batch
) -> None:
    if writer:
        writer.write()  # so that the report says at once who is not marked yet
    brains = book.brains_to_play()
    prepare_sandbox([*exam.opponents.values(), *brains.values()])
    marking = Marking(exam, brains, workspace)
    has_news = False
    next_line_at = time.monotonic() + _BETWEEN_LINES_S
    with progress_bar("Loading") as show:
        for finished in marking.run(pool):
            with _ctrl_c_held_back():
                if finished:
                    book.add(*finished)
                    has_news = True
                if has_news and writer and writer.write_if_rested():
                    has_news = False
            outlook = _tell_who_is_left(book, marking.seconds_left(pool.size))
            show(outlook, marking.share_done, 1)
            if not sys.stderr.isatty() and time.monotonic() > next_line_at:
                Console().show(outlook)
                next_line_at += _BETWEEN_LINES_S


def _tell_who_is_left(book: MarkBook, seconds: float | None) -> str:
    who = printable(first_few(book.names_left(), _MOST_NAMED))
    return f"Left: {who}" if seconds is None else f"{about(seconds).capitalize()} left: {who}"


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """Let a mark be saved whole, and only then be interrupted."""
    presses = []
    handler = signal.signal(signal.SIGINT, lambda number, _: presses.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
    if presses:
        signal.raise_signal(signal.SIGINT)
