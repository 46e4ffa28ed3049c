"""Each challenge teaches something: its solution passes, and what she had before does not."""

import difflib
import gzip
from itertools import pairwise

import pytest

from benchmarks.challenges import verdict_of
from snakehall.challenges.boards import lay_out
from snakehall.challenges.task import PAGES_SEED, Task
from snakehall.course.challenges import challenges
from snakehall.editor import files
from snakehall.players.sandbox.build import guest_file
from tests.submissions import moving

PATH = list(challenges().values())
BEFORE = dict(zip(challenges(), [files.starter(), *(each.solution for each in PATH)], strict=False))
SET_BOARDS = [each for each in PATH if each.task.boards]


@pytest.mark.parametrize("challenge", PATH, ids=challenges())
def test_its_solution_passes_and_the_one_before_and_the_starter_fail(challenge):
    """Duels take long, so the benchmark `challenges` plays their other seeds."""
    task = challenge.task
    for seed in range(PAGES_SEED, 2 if task.against else 7):
        assert verdict_of(task, challenge.solution, seed).why == ""
        assert not verdict_of(task, BEFORE[challenge.id], seed).passed
        assert not verdict_of(task, files.starter(), seed).passed


def test_no_example_of_the_editors_passes_a_set_board():
    for challenge in SET_BOARDS:
        for example in files.examples().values():
            assert not verdict_of(challenge.task, example, PAGES_SEED).passed, challenge.id


def test_each_step_is_small_and_has_its_hints():
    assert 12 <= len(PATH) <= 15
    assert all(2 <= len(each.hints) <= 3 for each in PATH)
    for before, after in pairwise(SET_BOARDS):
        changes = difflib.ndiff(before.solution.splitlines(), after.solution.splitlines())
        added = [line for line in changes if line[0] == "+" and line[1:].strip()]
        assert len(added) <= 13, after.id


def test_there_are_too_many_trials_to_learn_by_heart():
    for challenge in SET_BOARDS[1:]:
        task = challenge.task
        trials = [lay_out(task, seed, n) for seed in range(10) for n in range(task.trials)]
        assert len({repr((each.living, sorted(each.foods))) for each in trials}) >= 48, challenge.id


async def test_no_solution_is_in_the_page_its_python_or_the_sandbox(host):
    http = (await host()).http
    public = [(await http.get(path)).text for path in ("/code", "/api/challenges")]
    assert "A dead end" in public[0]
    guest = gzip.decompress(guest_file().read_bytes())
    for telltale in "def nearest_food", "def lands", "points -= 200":
        assert any(telltale in each.solution for each in PATH)
        assert telltale not in "".join(public)
        assert telltale.encode() not in guest
    assert b"snakehall/course" not in files.own_python()


@pytest.mark.parametrize(
    ("board", "code", "why", "shown"),
    [
        ("# # #\n. . .\n> > @\n. . .\n. . *", moving(), "You hit the wall.", 1),
        ("* . .\n. . .\n> > @", "def move(game): return 'left'", "your own body.", 0),
        ("> > @ . .\n. . . . .\n* . . . .", "def move(game): pass", "went straight on.", 0),
        ("*\n.\n@\n^\n^", moving("assert game.tick < 1"), "Your code has a problem.", 1),
        ("* R < < <\n@ . . . .\n^ . . . .", moving(), "you were not longer.", 0),
        ("# # # #\n# . v <\n# @ v ^\n# ^ < ^\n# . * ^", moving(), "no way out.", 0),
    ],
)
def test_a_failure_is_shown_one_step_before_it_went_wrong(board, code, why, shown):
    verdict = verdict_of(Task(boards=(board,), turns="none", trials=1, ticks=6), code, seed=1)
    assert why in verdict.why
    assert verdict.states[verdict.shown]["tick"] == shown
