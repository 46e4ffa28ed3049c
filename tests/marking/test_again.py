"""Marking into a report that is there already, and being stopped at any moment."""

import itertools
import os
import shutil
import sqlite3
import sys
import zipfile
from contextlib import closing
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import ANY

import pytest

from snakehall.cli.duels import referee_of_duels
from snakehall.mistakes import MistakeError
from snakehall.players import house_bot
from snakehall.players.sources import HouseSource
from snakehall.programs.any_brain import find_brain
from snakehall.tournament import marking, referee
from snakehall.tournament.exam import Exam
from snakehall.tournament.marking import Marking
from snakehall.tournament.report.mark_book import MarkBook
from snakehall.tournament.report.of_class import ClassReport
from snakehall.tournament.submissions.submission import Submission
from tests.battlesnake_bot import battlesnake_bot
from tests.marking.downloads import moodle, zipped
from tests.marking.test_mark import mark, read_csv
from tests.processes import run_forked
from tests.submissions import GREEDY, contents, hand_in

RELEASED = Path(__file__).parents[1] / "released/403d288/marks"


class InThisProcess:
    """A pool of one core, for house bots."""

    size = 1

    def __init__(self):
        self.job = None

    def can_start(self, urls=()):
        return self.job is None

    def start(self, job):
        self.job = job

    def wait(self):
        job, self.job = self.job, None
        return [(job, job.work())]

    def run(self, jobs):
        return (job.work() for job in jobs)


@pytest.fixture(autouse=True)
def house_bots_take_no_time(monkeypatch):
    monkeypatch.setattr(house_bot, "time", SimpleNamespace(perf_counter=lambda: 0))


def exam(seed=1, games=1):
    _, judge = referee_of_duels("battle")
    return Exam(judge, "battle", "battle", {"random": HouseSource("random", "random")}, games, seed)


def pupil(name, bot, id=""):
    return Submission(name, bot and HouseSource(name, bot), id=id, problem="" if bot else "Empty.")


def sit(folder, pupils, exam, stop_after=None):
    """Mark, and return the brains that were played."""
    with closing(ClassReport(folder, print)) as report:
        book = MarkBook(report.ledger, exam, pupils)
        report.write()
        brains = book.brains_to_play()
        marks = filter(None, Marking(exam, brains, folder).run(InThisProcess()))
        for finished in itertools.islice(marks, stop_after):
            book.add(*finished)
            report.write()
    return list(brains)


def marks_in(folder):
    return {row["name"]: row["mark"] for row in read_csv(folder / "marks.csv")}


def visible(folder):
    files = {path.name: data for path, data in contents(folder).items() if path.name[0] != "."}
    with zipfile.ZipFile(folder / "feedback.zip") as pages:
        return files | {"feedback.zip": {name: pages.read(name) for name in pages.namelist()}}


CLASS = [pupil("ana", "careful", "1"), pupil("bo", "random", "2"), pupil("cy", "careful", "3")]


def test_only_what_is_new_is_played_and_the_rest_is_kept(tmp_path):
    assert sit(tmp_path, CLASS, exam()) == ["careful", "random"]
    before = visible(tmp_path)
    assert sit(tmp_path, CLASS, exam()) == []
    assert visible(tmp_path) == before

    again = [pupil("Bo B", "greedy", "2"), pupil("CY", "careful"), pupil("dee", "careful", "4")]
    assert sit(tmp_path, again, exam()) == ["greedy"]
    assert list(marks_in(tmp_path)) == ["ana", "Bo B", "CY", "dee"]
    after = visible(tmp_path)
    assert after["ana 1.html"] == before["ana 1.html"]
    assert after["feedback.zip"].keys() == {"ana 1.html", "Bo B 2.html", "CY.html", "dee 4.html"}
    assert "bo 2.html" not in after


def test_a_mark_stays_until_newer_work_has_one(tmp_path):
    sit(tmp_path, CLASS, exam())
    before = marks_in(tmp_path)
    sit(tmp_path, [pupil("ana", None, "1"), pupil("bo", "greedy", "2")], exam(), stop_after=0)
    assert marks_in(tmp_path) == before
    ana, bo, cy = (row["problem"] for row in read_csv(tmp_path / "marks.csv"))
    assert ana == "This mark is for earlier work, since the newest has none: Empty."
    assert bo.startswith("Its newer work is not marked yet.")
    assert cy == ""


def test_under_another_test_the_old_report_stays_whole_until_the_new_one_is(tmp_path):
    sit(tmp_path, CLASS, exam())
    before = visible(tmp_path)
    sit(tmp_path, CLASS, exam(games=2), stop_after=1)
    assert visible(tmp_path) == before
    assert sit(tmp_path, CLASS, exam(games=2)) == ["random"]
    assert {row["games"] for row in read_csv(tmp_path / "marks.csv")} == {"2"}


@pytest.mark.parametrize(
    ("pupils", "seed", "words"),
    [
        (
            [CLASS[0], pupil("dee", "random"), pupil("eli", "random")],
            1,
            "another class: 2 of its 3",
        ),
        ([pupil("ana", "random", "9")], 1, "another class: 1 of its 1"),
        (CLASS[:2], 2, "the download lacks cy"),
    ],
)
def test_what_would_lose_or_mix_up_marks_is_refused(tmp_path, pupils, seed, words):
    sit(tmp_path, CLASS, exam())
    before = contents(tmp_path)
    with pytest.raises(MistakeError, match=words):
        sit(tmp_path, pupils, exam(seed))
    assert contents(tmp_path) == before


def test_a_class_with_ids_may_grow_by_any_number(tmp_path):
    sit(tmp_path, CLASS[:1], exam())
    sit(tmp_path, CLASS, exam())
    assert list(marks_in(tmp_path)) == ["ana", "bo", "cy"]


def test_namesakes_stay_apart_and_do_not_multiply(tmp_path):
    namesakes = [pupil("ana", "careful"), pupil("Ana", None), pupil("ana", None)]
    for _ in range(2):
        sit(tmp_path, namesakes, exam())
        rows = [(row["name"], row["mark"]) for row in read_csv(tmp_path / "marks.csv")]
        assert rows == [("ana", "100.0"), ("Ana", ""), ("ana", "")]
    with pytest.raises(MistakeError, match="another class"):
        sit(tmp_path, namesakes + [pupil(name, "random") for name in "bcde"], exam())


def test_a_mark_of_an_earlier_test_is_told_until_there_is_a_new_one(tmp_path):
    sit(tmp_path, CLASS[:1], exam())
    for _ in range(2):
        sit(tmp_path, [pupil("ana", None, "1")], exam(games=2))
        assert "its mark was 100.0" in read_csv(tmp_path / "marks.csv")[0]["problem"]


def test_a_url_is_played_each_time_since_another_bot_may_be_there(tmp_path):
    with battlesnake_bot() as bot:
        ana = Submission("ana", find_brain(bot.url))
        assert [len(sit(tmp_path, [ana], exam())) for _ in range(2)] == [1, 1]


def test_a_report_that_has_lost_its_ledger_is_read_from_its_other_files(tmp_path):
    sit(tmp_path, CLASS, exam("secret"))
    before = visible(tmp_path)
    (tmp_path / ".snakehall-marks").unlink()
    sit(tmp_path, CLASS[:1], exam("secret"))
    assert visible(tmp_path) == before


def test_neither_a_second_command_nor_a_tournament_gets_into_a_report(tmp_path):
    sit(tmp_path, CLASS, exam())
    refusal = run_forked("tournament", "random", "greedy", "--report", ".", cwd=tmp_path)
    assert "has a class's marks" in refusal.stderr
    with (
        closing(ClassReport(tmp_path, print)),
        pytest.raises(MistakeError, match="Another command"),
    ):
        ClassReport(tmp_path, print)


def killed_at(step, work):
    """Do the work in a process that dies at its nth write. Tell whether it did die."""
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == 9
    steps = itertools.count()

    def die_when_due(*_):
        if next(steps) == step:
            os._exit(9)

    def watch_files(event, arguments):
        is_a_write = event == "open" and str(arguments[1]).strip("b+") in ("w", "a")
        if is_a_write or event in ("os.rename", "os.remove"):
            die_when_due()

    def connect(*arguments, **options):
        database = real_connect(*arguments, **options)
        database.set_trace_callback(lambda sql: "COMMIT" in sql and die_when_due())
        return database

    try:
        real_connect = sqlite3.connect
        sqlite3.connect = connect
        sys.addaudithook(watch_files)
        work()
    finally:
        os._exit(0)


@pytest.mark.parametrize("seed", [1, 2])
def test_a_kill_at_every_stage_loses_no_mark(tmp_path, seed):
    first, whole = tmp_path / "first", tmp_path / "whole"
    sit(first, CLASS[:2], exam())
    second = [pupil("Ana A", "greedy", "1"), CLASS[1]]
    sit(shutil.copytree(first, whole), second, exam(seed))
    for step in itertools.count():
        folder = shutil.copytree(first, tmp_path / str(step))
        if not killed_at(step, partial(sit, folder, second, exam(seed))):
            break
        assert all(marks_in(folder).values())
        assert len(visible(folder)["feedback.zip"]) == 2
        sit(folder, second, exam(seed))
        assert visible(folder) == visible(whole)
    assert step > 15


def test_quick_brains_finish_first_and_a_slow_one_gets_the_mark_that_it_would_have(monkeypatch):
    now = [0]

    class Slow(HouseSource):
        def open(self, terms):
            now[0] += 100
            return super().open(terms)

    def marks_of(brains):
        finished = Marking(exam(games=3), brains, None).run(InThisProcess())
        return dict(filter(None, finished))

    clock = SimpleNamespace(monotonic=lambda: now[0])
    monkeypatch.setattr(marking, "time", clock)
    monkeypatch.setattr(referee, "time", clock)
    quick = HouseSource("", "greedy")
    marks = marks_of({"slow": Slow("", "greedy"), "slower": Slow("", "random"), "quick": quick})
    assert list(marks) == ["quick", "slow", "slower"]
    assert marks["slow"].points == marks["quick"].points


def test_a_report_of_403d288_keeps_its_seed_its_marks_and_its_pages(tmp_path):
    shutil.copytree(RELEASED, tmp_path / "marks")
    old_rows, old = read_csv(RELEASED / "marks.csv"), visible(RELEASED)
    hand_in(tmp_path, {"again.zip": zipped(moodle({"Ana": {"brain.py": GREEDY}}))})
    mark(tmp_path, "again.zip --report marks --against random --against careful --games 4")
    rows, new = read_csv(tmp_path / "marks/marks.csv"), visible(tmp_path / "marks")
    assert rows == [row | {"move_ms": "200", "similar_to": ANY} for row in old_rows]
    assert new["feedback.zip"].keys() == old["feedback.zip"].keys()
    assert {name for name in old if new[name] != old[name]} <= {
        "Ana 481220.html",
        "feedback.zip",
        "marks.csv",
    }
