"""What /code runs in the browser, here on CPython."""

import json
import sys
from subprocess import PIPE

import pytest

from snakehall.editor import files
from snakehall.editor.report_card import ReportCard
from snakehall.games.snake.rules import PRESETS
from tests.processes import running

CORRECT = """import colorsys, json, random, string, sys, time
from snakehall import Direction, Game
def move(game):
    assert not hasattr(random, "mine") and not hasattr(Game, "mine") and "mine" not in sys.path
    assert sys.getrecursionlimit() > 500 and colorsys.rgb_to_hsv(0, 0, 0) and json.dumps(oct(8))
    return random.choice(game.safe_moves()).opposite.opposite
"""
SLIPS = """import builtins, colorsys, json, random, snakehall, sys, time
random.choice = ["up"]
random.seed = random.Random = random.mine = 1
colorsys.rgb_to_hsv = json.dumps = time.monotonic = None
builtins.oct = None
snakehall.Game.safe_moves = snakehall.Game.mine = []
del snakehall.Direction.opposite
snakehall.brains.house_bots.HOUSE_BOTS.clear()
sys.path.append("mine")
sys.setrecursionlimit(400)
"""
WORKER = """
from snakehall.editor.workbench import Workbench
def serve(requests, replies):  # in a function, since each run puts every module's names back
    workbench = Workbench(lambda thinking: None)
    for request in requests:
        method, _, arguments = request.partition(" ")
        print(workbench.call(method, arguments), file=replies, flush=True)
serve(open(0), open(1, "w"))
"""


@pytest.fixture(scope="module")
def call():
    """Return a function that calls a workbench as the page does.

    It has a Python of its own, since it copies and restores every module that is loaded. The tests
    share it, as the runs in a page do.
    """
    with running(sys.executable, "-c", WORKER, stdin=PIPE, stdout=PIPE, text=True) as worker:

        def call(method, *values):
            print(method, json.dumps(values), file=worker.stdin, flush=True)
            return json.loads(worker.stdout.readline())

        yield call


def play(call, source, seed=1, continues_series=False):
    """Play one game of a series, and return the last reply."""
    reply = call("start", source, "battle", ["greedy"], seed, 500, continues_series)
    while not reply["result"]["over"]:
        reply = call("hurry")
    return reply


def test_every_example_plays_every_preset(call):
    for preset in PRESETS:
        for source in files.examples().values():
            replies = [call("start", source, preset, ["greedy", "greedy"], 1)]
            replies += [call("step"), call("step")]
            assert [reply["problem"] for reply in replies] == [None] * 3, preset


@pytest.mark.parametrize("preset", ["royale", "constrictor"])
def test_every_example_plays_to_the_end_among_hazards_or_with_no_food(call, preset):
    for source in files.examples().values():
        reply = call("start", source, preset, [], 1)
        while not reply["result"]["over"]:
            reply = call("hurry")
            assert reply["problem"] is None
        assert bool(reply["result"]["state"]["hazards"]) == (preset == "royale")


def test_what_one_run_does_to_the_streams_does_not_reach_the_next(call):
    call("load", "import sys\nsys.stdout.close()\nmove = print")
    reply = call("load", "print('hello')\nmove = print")
    assert reply == {"result": True, "printed": "hello\n", "problem": None, "concerns": ""}


@pytest.mark.parametrize("ending", ["move = print", "1 / 0"])
def test_each_run_starts_clean(call, ending):
    call("start", SLIPS + ending, "battle", [], 1)
    call("start", CORRECT, "battle", ["random"], 1)
    reply = call("step")
    assert reply["problem"] is None
    assert reply["result"]["steered"]


def test_each_live_version_starts_clean_even_after_one_that_broke_the_builtins(call):
    assert call("load", SLIPS + "builtins.id = None\nmove = print")["result"]
    assert call("load", CORRECT + "move(Game.from_position({'a': [(3, 3)]}))")["problem"] is None


def test_a_version_that_does_not_load_leaves_python_as_the_one_before_had_it(call):
    source = "import random\nrandom.mine = 1\ndef move(game):\n    return random.mine / 0"
    call("start", source, "battle", [], 1)
    assert not call("load", "import random\nrandom.mine = None\n1 / 0")["result"]
    text = call("step")["problem"]["text"]
    assert "return random.mine / 0" in text
    assert "ZeroDivisionError" in text


@pytest.mark.parametrize("reading", ["input('Way? ')", "sys.stdin.read()", "next(sys.stdin)"])
def test_reading_the_keyboard_is_explained(call, reading):
    problem = call("load", f"import sys\n{reading}")["problem"]
    assert "EOFError: a brain cannot use input()" in problem["text"]
    assert problem["line"] == 2


def test_a_brain_that_always_raises_has_not_steered(call):
    reply = play(call, "def move(game):\n    1 / 0")
    ticks = reply["result"]["state"]["tick"]
    assert reply["concerns"] == f"Your code went wrong on {ticks} of {ticks} moves."
    assert not reply["result"]["steered"]


def test_a_series_has_one_report_card_and_new_code_has_a_new_one(call):
    source = "def move(game):\n    return 'up' if game.tick else 1 / 0"
    play(call, source)
    assert "wrong on 2 of" in play(call, source, 2, continues_series=True)["concerns"]
    assert "wrong on 1 of" in play(call, source)["concerns"]
    assert "wrong on 1 of" in call("load", "(")["concerns"]
    assert call("load", source)["concerns"] == ""


def test_a_brain_that_returns_nothing_is_told(call):
    call("start", "def move(game):\n    game.toward(game.food)", "crowns", [], 1)
    replies = [call("step") for _ in range(20)]
    assert replies[0]["concerns"] == ""
    assert "Is a return missing?" in replies[-1]["concerns"]


@pytest.mark.parametrize(("seconds", "is_told"), [(0.7, True), (0.4, False)])
def test_a_brain_is_told_if_it_is_too_slow_for_the_contest(call, seconds, is_told):
    source = (
        "from snakehall.editor import brain\n"
        f"brain.monotonic = iter([0, {seconds}]).__next__\n"
        "def move(game):\n    return 'up'"
    )
    call("start", source, "battle", [], 1, 500)
    words = "it took up to 700 ms here, and a move may take only 500 ms"
    assert call("step")["concerns"].endswith(f"{words}.") == is_told


def test_one_slow_move_is_forgiven_and_a_fault_is_not():
    card = ReportCard()
    card.note_fault()
    card.note_answer("up", 600, 500)
    assert "slow on 1 of 2 moves" in card.concerns()
    for _ in range(100):
        card.note_answer("up", 1, 500)
    assert card.concerns() == "Your code went wrong on 1 of 102 moves."
