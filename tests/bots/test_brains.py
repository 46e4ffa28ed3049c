from threading import Thread

import pytest

from snakehall import Direction
from snakehall.bots import brains, watchdog
from snakehall.client.solo import Solo
from snakehall.mistakes import MistakeError
from tests.processes import wait_for

GAME = Solo(42, 20, 10).game


@pytest.fixture
def load(tmp_path):
    def load(source):
        load.path.write_bytes(source if isinstance(source, bytes) else source.encode())
        return brains.open_brain(str(load.path), load.reports.append)

    load.path, load.reports = tmp_path / "mön brain.py", []
    return load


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
    assert load(source)(GAME) is direction and load.reports == []


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("return 1 / 0", ['mön brain.py", line 2', "ZeroDivisionError"]),
        ("return game.next_cell('north')", ["line 2", "north"]),
        ("raise SystemExit", ["line 2"]),
        ("return 'north'", ["must return a direction", "north"]),
        ("return game.safe_moves()", ["not a list of 3"]),
    ],
)
def test_a_brain_that_fails_goes_straight_on_and_is_told_once(load, line, words):
    brain = load(f"def move(game):\n    {line}")
    assert [brain(GAME), brain(GAME)] == [None, None]
    (report,) = load.reports
    assert all(word in report for word in words) and "brains.py" not in report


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
    assert brain(GAME) is Direction.DOWN
    load.path.write_text("def move(")
    assert brain(GAME) is Direction.DOWN and "previous version" in load.reports[-1]
    load.path.unlink()
    assert brain(GAME) is Direction.DOWN


def test_an_endless_loop_is_pointed_out_and_ended_by_saving(load, monkeypatch):
    monkeypatch.setattr(watchdog, "STUCK_S", 0.02)
    brain, answers = load("def move(game):\n    while True: pass"), []
    Thread(target=lambda: answers.append(brain(GAME)), daemon=True).start()
    wait_for(lambda: load.reports)
    assert "line 2" in load.reports[0] and "endless loop" in load.reports[0] and not answers
    load.path.write_text("def move(game): return 'up'")
    assert wait_for(lambda: answers) == [None] and brain(GAME) == "up"


def test_a_slow_brain_is_told_so(monkeypatch):
    times, reports = iter([0, 0.1, 1, 1.5, 2, 2.5]), []
    monkeypatch.setattr(brains, "time", type("Time", (), {"monotonic": lambda: next(times)}))
    brain = brains.timed(lambda game: None, reports.append)
    brain(GAME), brain(GAME), brain(GAME)
    assert reports == ["move() is too slow: it took 500 ms, and a tick is 200 ms."]
