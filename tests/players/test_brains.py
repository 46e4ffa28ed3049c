import os
import re
from contextlib import ExitStack
from threading import Thread

import pytest

from snakehall import Direction, Game
from snakehall.match.player import Moment
from snakehall.mistakes import MistakeError
from snakehall.players.console import Console
from snakehall.programs.any_brain import find_brain
from tests.processes import wait_for

GAME = Game.from_position({"ana": [(5, 5), (5, 6)]})


class Notes(Console):
    captures = True

    def __init__(self):
        super().__init__()
        self.texts = []

    def show(self, text):
        if "too slow" not in text or "sleep" in os.environ["PYTEST_CURRENT_TEST"]:
            self.texts.append(text)


@pytest.fixture
def load(tmp_path):
    def load(source):
        load.path.write_bytes(source if isinstance(source, bytes) else source.encode())
        player = stack.enter_context(find_brain(str(load.path)).watch(notes, None, float))
        player.start()
        return lambda: player.ask(Moment(GAME, "g", 0)) or player.answer()

    notes = Notes()
    load.path, load.reports = tmp_path / "mön brain.py", notes.texts
    with ExitStack() as stack:
        yield load


@pytest.mark.parametrize(
    ("source", "direction"),
    [
        ("def move(game): return 'up'", Direction.UP),
        ("def move(game): return None", None),
        ("from snakehall import Direction\ndef move(game): return Direction.LEFT", Direction.LEFT),
        ("\ufeff# é\r\ndef move(game):\r\n    return 'DOWN'\r\n", Direction.DOWN),
    ],
)
def test_answers(load, source, direction):
    assert load(source)() is direction and load.reports == []


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("return 1 / 0", ['mön brain.py", line 2', "ZeroDivisionError"]),
        ("return game.next_cell('north')", ["line 2", "north"]),
        ("raise SystemExit", ["line 2"]),
        ("return 'north'", ["must return a direction", "north"]),
        ("return game.safe_moves()", ["not a list of them", "Choose one"]),
        ("return game.head", ["not a cell", "game.toward(cell)"]),
        ("return [0, 1]", ["not a cell"]),
        ("return game.body", ["not a list of cells", "game.toward(cell)"]),
        ("return game.next_cell(game.head)", ["line 2", "not a cell"]),
    ],
)
def test_a_brain_that_fails_goes_straight_on_and_is_told_once(load, line, words):
    brain = load(f"def move(game):\n    {line}")
    assert [brain(), brain()] == [None, None]
    (report,) = load.reports
    assert all(word in report for word in words) and "snakehall" not in report


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("\ndef move(game)", "line 2"),
        ("def mvoe(game): pass", "def move"),
        ("import nowhere", "nowhere"),
        ("def move(game): pass".encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_a_file_that_will_not_load(load, source, words):
    with pytest.raises(MistakeError, match=words):
        load(source)


def test_saving_reloads_and_a_broken_save_keeps_the_old_one(load):
    brain = load("def move(game): return 'up'")
    load.path.write_text("def move(game): return 'down'")
    assert brain() is Direction.DOWN
    load.path.write_text("def move(")
    assert brain() is Direction.DOWN and "previous version" in load.reports[-1]
    load.path.unlink()
    assert brain() is Direction.DOWN


def test_its_own_modules_win_its_files_are_found_and_saving_a_helper_reloads(load, tmp_path):
    for module in "heapq", "statistics", "helper":
        (tmp_path / f"{module}.py").write_text("WAY = 'up'")
    (tmp_path / "notes.txt").write_text("from a file")
    brain = load(
        "import heapq, statistics\nprint(open('notes.txt').read(), heapq.WAY, statistics.WAY)\n"
        "def move(game):\n    import helper\n    return helper.WAY"
    )
    assert brain() == "up" and load.reports == ["from a file up up\n"]
    (tmp_path / "helper.py").write_text("WAY = 'left'")
    assert brain() == "left" and not (tmp_path / "__pycache__").exists()


def test_an_endless_loop_is_pointed_out_and_ended_by_saving(load):
    sooner = "from snakehall.players.process import attended_child; attended_child.STUCK_S = 0.1"
    brain = load(f"{sooner}\ndef move(game):\n    while True: pass")
    answers = []
    Thread(target=lambda: answers.append(brain()), daemon=True).start()
    wait_for(lambda: load.reports)
    assert "line 3" in load.reports[0] and "endless loop" in load.reports[0] and not answers
    load.path.write_text("def move(game): return 'up'")
    assert wait_for(lambda: answers) == [None] and brain() == "up"


def test_a_brain_that_sleeps_is_told_once_that_it_is_slow(load):
    brain = load("import time\ndef move(game): time.sleep(0.21)")
    brain()
    brain()
    assert [re.sub(r"took \d+", "took N", text) for text in load.reports] == [
        "move() is too slow: it took N ms, and a tick is 200 ms."
    ]


def test_a_process_that_dies_is_started_again(load):
    brain = load(
        "import os\ndef move(game):\n    if os.path.exists('once'): return 'up'\n"
        "    open('once', 'w'), os._exit(1)"
    )
    assert [brain(), brain()] == [None, "up"] and "has died" in load.reports[0]
