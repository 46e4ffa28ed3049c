import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

if TYPE_CHECKING:
    from ..tournament.marking import Exam
    from ..tournament.report.of_class import ClassReport, Row
    from ..tournament.submissions.submission import Submission

_HOUSE_BOTS = ("random", "greedy", "careful", "expert")  # the weakest first


def mark(
    download: Annotated[
        Path, Argument(help="A course site's zip, a folder of submissions, or one brain.")
    ],
    report: Annotated[
        Path | None, Option(metavar="DIR", help="Write marks.csv and feedback.zip here.")
    ] = None,
    against: Annotated[
        list[str] | None,
        Option(metavar="BRAIN", help="An opponent; again for more. Default: the house bots."),
    ] = None,
    games: Annotated[int, Option(min=1, max=10_000, help="Against each opponent.")] = 20,
    rules: Annotated[str, Option(help="A snake preset, or a room of config.toml.")] = "battle",
    seed: Annotated[int, Option(help="Chooses the games. Keep yours from the class.")] = 1,
    use: Annotated[
        list[str] | None,
        Option(metavar="PATH", help="Mark this file, of those that one pupil has handed in."),
    ] = None,
    trust: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Run this pupil or opponent with no sandbox. Read it first."),
    ] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="List who was found, and play nothing.")
    ] = False,
    json: Annotated[bool, Option("--json", help="Print the marks as JSON.")] = False,
) -> None:
    """Give each pupil a mark, from duels against fixed opponents, and a page of feedback."""
    from ..mistakes import MistakeError
    from ..players.console import Console
    from ..tournament.marking import Mark
    from ..tournament.report.of_class import ClassReport, as_row
    from ..tournament.submissions.reading import read_class
    from .sandbox import prepare_sandbox
    from .workspace import temporary_workspace

    with temporary_workspace() as workspace:
        exam = _set_exam(against or _HOUSE_BOTS, games, rules, seed)
        own_folders = [report.absolute()] if report else []
        submissions = read_class(download, workspace, use or (), own_folders)
        exam, submissions = _trust(exam, submissions, trust or ())
        if not submissions:
            raise MistakeError(f"There is nothing to mark in {download}.")
        if dry_run:
            _show([as_row(Mark(each), exam) for each in submissions], None, json)
            return
        exam, submissions = _build_programs(exam, submissions, workspace)
        writer = ClassReport(report, submissions, exam, Console().show) if report else None
        prepare_sandbox(
            [*exam.opponents.values(), *(each.brain for each in submissions if each.brain)]
        )
        rows, missing = _mark_all(exam, submissions, writer)

    if writer:
        writer.finish(rows)
    _show(rows, exam, json)
    if missing:
        Console().show(f"Stopped. These have no mark yet: {', '.join(missing)}")
        sys.exit(130)
    if not json:
        _say_where_to_look(report)


def _set_exam(against: Sequence[str], games: int, rules: str, seed: int) -> "Exam":
    from ..match.match import YOU
    from ..players.sources import unique_names
    from ..programs.any_brain import find_brain
    from ..tournament.entrants import side_by_side
    from ..tournament.marking import Exam
    from .duels import referee_of_duels

    preset, referee = referee_of_duels(rules)
    brains = side_by_side([find_brain(each) for each in against])
    _, *names = unique_names([YOU, *(brain.name for brain in brains)])
    return Exam(referee, rules, preset, dict(zip(names, brains, strict=True)), games, seed)


def _trust(
    exam: "Exam", submissions: list["Submission"], names: Sequence[str]
) -> tuple["Exam", list["Submission"]]:
    """Let the opponents and the pupils of these names run outside the sandbox."""
    from ..mistakes import MistakeError
    from ..tournament.submissions.submission import find_pupil
    from ..wording.quoting import printable, quote
    from .programs import as_trusted_as

    opponents = {
        name: as_trusted_as(name in names, brain, f"--trust {quote(name)}")
        for name, brain in exam.opponents.items()
    }
    trusted = [find_pupil(name, submissions) for name in names if name not in opponents]
    for pupil in trusted:
        if pupil.trusted().brain is None:
            raise MistakeError(
                f"--trust cannot help {quote(pupil.name)}. {printable(pupil.note_to_teacher)}"
            )
    submissions = [each.trusted() if each in trusted else each for each in submissions]
    return replace(exam, opponents=opponents), submissions


def _build_programs(
    exam: "Exam", submissions: list["Submission"], workspace: Path
) -> tuple["Exam", list["Submission"]]:
    opponents = {name: brain.built(workspace) for name, brain in exam.opponents.items()}
    submissions = [
        replace(each, work=each.work.built(workspace)) if each.work and each.is_trusted else each
        for each in submissions
    ]
    return replace(exam, opponents=opponents), submissions


def _mark_all(
    exam: "Exam", submissions: list["Submission"], writer: "ClassReport | None"
) -> tuple[list["Row"], list[str]]:
    """Return a row for everyone, and the names of those whom Ctrl+C has left unmarked."""
    from ..tournament.marking import Mark, mark_class
    from ..tournament.report.of_class import as_row
    from .progress import progress_bar

    finished: dict[Submission, Row] = {}
    games_played = 0  # by the pupil who is being marked
    marks = mark_class(exam, submissions)
    with suppress(KeyboardInterrupt), progress_bar("Loading") as show, closing(marks):
        for mark in marks:
            if mark is None:
                games_played += 1
            else:
                with _ctrl_c_held_back():
                    if writer:
                        writer.add(mark)
                    finished[mark.submission] = as_row(mark, exam)
                games_played = 0
            stage = f"Marked {len(finished)} of {len(submissions)}"
            show(stage, len(finished) + games_played / exam.length, len(submissions))

    stopped = {"problem": "It was not marked, since the command was stopped first."}
    rows = [finished.get(each) or as_row(Mark(each), exam) | stopped for each in submissions]
    return rows, [each.name for each in submissions if each not in finished]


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


def _show(rows: list["Row"], exam: "Exam | None", json: bool) -> None:
    """Print the rows. With no exam, nothing has been played, and they only say who was found."""
    import json as json_module

    from ..wording.quoting import printable

    if json:
        print(json_module.dumps({"marks": rows}))
        return
    _print_table(rows, has_marks=exam is not None)
    for row in rows:
        if row["problem"]:
            print(printable(f"{row['name']}: {row['problem']}"))
    uncertainties = [row["uncertainty"] for row in rows]
    errors = [each for each in uncertainties if isinstance(each, float)]
    if exam and errors:
        print(
            f"\n{exam.games} games against each of {printable(', '.join(exam.opponents))}, with "
            f"--rules {exam.rules_name} --seed {exam.seed}. With another seed, a mark would "
            f"typically move by about {sum(errors) / len(errors):.0f} points."
        )


def _print_table(rows: list["Row"], has_marks: bool) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    from ..wording.quoting import printable

    keys = ["name", "id", "mark", "file"]
    if not any(row["id"] for row in rows):
        keys.remove("id")
    if not has_marks:
        keys.remove("mark")
    table = Table(*(Column(key, overflow="fold") for key in keys), "problem")
    for row in rows:
        cells = ["-" if row[key] in (None, "") else printable(str(row[key])) for key in keys]
        table.add_row(*map(Text, cells), "see below" if row["problem"] else "")
    Console().print(table)


def _say_where_to_look(report: Path | None) -> None:
    if report:
        print(f"The marks are in {report / 'marks.csv'}, and the pages in {report / 'feedback'}.")
        print(f"To hand the pages back, upload {report / 'feedback.zip'} to the course site.")
    else:
        print("For a page of feedback, with replays of the worst losses, add --report marks")
