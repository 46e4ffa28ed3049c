import sys
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from .options import ClusterOption

if TYPE_CHECKING:
    from ..tournament.exam import Exam
    from ..tournament.report.of_pupil import Row
    from ..tournament.submissions.submission import Submission


def mark(
    download: Annotated[
        str,
        Argument(
            help="A course site's zip, a folder of submissions, or one brain. NAME=FOLDER says "
            "that a whole folder is one pupil's."
        ),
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
    seed: Annotated[
        str | None,
        Option(help="Chooses the games. Default: the report's, or else a new and secret one."),
    ] = None,
    move_ms: Annotated[
        int | None, Option(min=1, max=60_000, help="The time for a move, as in a tournament.")
    ] = None,
    use: Annotated[
        list[str] | None,
        Option(metavar="PATH", help="Mark this file, of those that one pupil has handed in."),
    ] = None,
    trust: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Run this pupil or opponent with no sandbox. Read it first."),
    ] = None,
    gradebook: Annotated[
        Path | None,
        Option(metavar="FILE", help="Moodle's worksheet or Canvas's export, to be filled in."),
    ] = None,
    column: Annotated[
        str, Option(metavar="HEADING", help="The gradebook's column, if it has several.")
    ] = "",
    cluster: ClusterOption = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="List who was found, and load each brain.")
    ] = False,
    json: Annotated[bool, Option("--json", help="Print the marks as JSON.")] = False,
) -> None:
    """Give each pupil a mark, from duels against fixed opponents, and a page of feedback."""
    from ..players.console import Console
    from ..tournament.exam import USUAL_OPPONENTS, Exam, find_opponents
    from ..tournament.report.ledger import Ledger
    from ..tournament.report.mark_book import MarkBook, row_of
    from ..tournament.report.of_class import ClassReport
    from ..tournament.seeds import choose_seed
    from ..wording.commands import as_options
    from .batch import open_batch
    from .duels import referee_of_duels
    from .gradebook import open_gradebook, tell_who_is_left_out
    from .marking import load_only, mark_all, name_copies
    from .workspace import temporary_workspace

    tell = Console().show
    preset, referee = referee_of_duels(rules, move_ms)
    opponents = find_opponents(against or USUAL_OPPONENTS, trust or ())
    chosen_seed = choose_seed(seed)
    to_fill = open_gradebook(gradebook, column, report)
    with ExitStack() as stack:
        workspace = stack.enter_context(temporary_workspace())
        pool = stack.enter_context(open_batch(cluster, has_trust=bool(trust)))
        trusted_pupils = [name for name in trust or () if name not in opponents]
        submissions = _read(download, workspace, use or (), trusted_pupils, report)
        writer = None
        if report and not dry_run:
            writer = stack.enter_context(closing(ClassReport(report, tell, to_fill)))
        ledger = writer.ledger if writer else stack.enter_context(closing(Ledger(None)))
        if seed is None and ledger.shown_test:
            chosen_seed = ledger.shown_test.seed
        exam = Exam(referee, rules, preset, opponents, games, chosen_seed)
        if dry_run:
            _show(load_only(exam, submissions, pool), json, has_marks=False)
            return

        book = MarkBook(ledger, exam, submissions)
        if book.replaces_a_test:
            tell("This is another test than the report's. The old marks stay until all are new.")
        book.note_copies(name_copies(submissions))
        mark_all(exam, book, writer, workspace, pool)
        rows = [row_of(entry) for entry in ledger.entries(exam.test)]

    _show(rows, json, has_marks=True)
    for name, before, now in book.changed_marks():
        tell(f"{name} had {before}, and now has {now}.")
    if to_fill:
        tell_who_is_left_out(to_fill, rows)
    if book.waiting:
        names = ", ".join(book.names_left())
        tell(f"Stopped. These have no mark yet: {names}. Run the command again to go on.")
        sys.exit(130)
    if not json:
        options = {
            "--rules": rules,
            "--seed": chosen_seed,
            "--games": games,
            "--against": against,
            "--move-ms": move_ms,
            "--trust": [name for name in trust or () if name in opponents],
        }
        _tell_of_the_test(exam, rows, as_options(options))
        _say_where_to_look(report)


def _read(
    download: str, workspace: Path, used: Sequence[str], trusted: Sequence[str], report: Path | None
) -> list["Submission"]:
    """Find the pupils, and let those of the `trusted` names run outside the sandbox."""
    from ..mistakes import MistakeError
    from ..tournament.entrants import read_pupils
    from ..tournament.submissions.submission import find_pupil
    from ..wording.quoting import printable, quote

    submissions = read_pupils(download, workspace, used, [report.absolute()] if report else [])
    if not submissions:
        raise MistakeError(f"There is nothing to mark in {printable(download)}.")
    pupils = [find_pupil(name, submissions) for name in trusted]
    for pupil in pupils:
        if pupil.work is None:
            raise MistakeError(
                f"--trust cannot help {quote(pupil.name)}. {printable(pupil.note_to_teacher)}"
            )
    return [each.trusted() if each in pupils else each for each in submissions]


def _show(rows: list["Row"], json: bool, has_marks: bool) -> None:
    import json as json_module

    from ..wording.quoting import printable

    if json:
        print(json_module.dumps({"marks": rows}))
        return
    _print_table(rows, has_marks)
    for row in rows:
        if row["problem"]:
            print(printable(f"{row['name']}: {row['problem']}"))
        if row.get("similar_to"):
            print(printable(f"{row['name']}: its code is nearly the same as {row['similar_to']}."))


def _tell_of_the_test(exam: "Exam", rows: list["Row"], options: str) -> None:
    from statistics import fmean

    from ..tournament.seeds import could_be_guessed
    from ..wording.quoting import printable

    errors = [error for row in rows if isinstance(error := row["uncertainty"], float)]
    if not errors:
        return
    opponents = printable(", ".join(exam.opponents))
    print(f"\nEach brain played {exam.games} games against each of {opponents}.")
    print(f"With another seed, a mark would typically move by about {fmean(errors):.0f} points.")
    print(f"To set another class the same test, give these, and keep them secret: {options}")
    if could_be_guessed(exam.seed):
        print(
            "So short a seed can be guessed, and its games learnt by heart. For a secret one, "
            "leave --seed out, and give --report a new folder."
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
