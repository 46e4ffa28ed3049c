"""Whatever one brain does, the others are marked. Most of this holds with --trust too."""

import json
import os
import shlex
import subprocess
import sys

import pytest

from snakehall.editor.workbench import Workbench
from snakehall.games.snake.rules import PRESETS
from snakehall.match.match import Match
from snakehall.players.process import trusted
from snakehall.programs.any_brain import find_brain
from tests.forked import first_core, on_one_core
from tests.processes import run_forked, running
from tests.submissions import GREEDY, contents, hand_in, moving

either_way = pytest.mark.parametrize("flags", ["", "--trust"])
STREAMS = {
    "reconfigures.py": "sys.stdout.reconfigure(encoding='utf-8')",
    "wraps.py": "sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')",
    "detaches.py": "sys.stdout = codecs.getwriter('utf-8')(sys.stdout.detach())",
}
PRINTERS = {
    name: f"import codecs, io, sys\n{line}\nassert sys.stdout.fileno() == 1\n"
    + moving("print('蛇', game.tick)")
    for name, line in STREAMS.items()
}
PICKLES = """
import pickle
class Weights:
    way = "left"
if __name__ == "__main__":
    pickle.dump(Weights(), open("weights.pickle", "wb"))
weights = pickle.load(open("weights.pickle", "rb"))
def move(game):
    return weights.way
"""
SEARCHES_BY_THE_CLOCK = """
import random, time
def move(game):
    until, way = time.perf_counter() + 0.002, None
    while time.perf_counter() < until:
        way = random.choice(game.safe_moves() or [None])
    return way
"""


def first_faults(folder, arguments):
    options = shlex.split(f"{arguments} --rules battle --seed 1 --games 1 --ticks 3 --json")
    result = run_forked("tournament", *options, cwd=folder)
    assert result.returncode == 0, result.stderr
    return {each["name"]: each["first_fault"] for each in json.loads(result.stdout)["standings"]}


@either_way
def test_what_would_bring_the_tournament_down_is_one_brains_fault(tmp_path, flags):
    unruly = {
        "nested.py": "if 0: pass\n" + "elif 1: pass\n" * 7000 + GREEDY,
        "stops.py": "import os, signal\nos.kill(os.getpid(), signal.SIGSTOP)\n" + GREEDY,
        "scribbles.py": "import os\n"
        + moving(
            "for n in range(3, 40):",
            "    try: os.write(n, b'(\\x02\\x00\\x00\\x00 garbage')",
            "    except OSError: pass",
            "os.write(99, b'')",
        ),
        "wordy.py": f"import {'a' * 300}\nfrom {'a' * 1_000_000}\n{GREEDY}",
        "lengthy.py": f"import {'a' * 300}\n{GREEDY}",
        "exits.py": "import os\n" + moving("os._exit(3)"),
    }
    hand_in(tmp_path / "in", unruly | {"ana.py": GREEDY, "bo.py": GREEDY})
    faults = first_faults(tmp_path, f"in {flags}")
    assert {name for name, fault in faults.items() if not fault} == {"ana", "bo"}
    assert len(faults) == 8


@either_way
def test_streams_pickles_and_standard_modules_are_as_a_pupil_expects(tmp_path, flags):
    others = {
        "pickles/brain.py": PICKLES,
        "statistics.py": "def mean(numbers): raise ValueError",
        "heapq.py": "",
        "averages.py": "import heapq, statistics\n" + moving("statistics.mean([1]), heapq.merge"),
    }
    hand_in(tmp_path / "in", PRINTERS | others)
    subprocess.run([sys.executable, "brain.py"], cwd=tmp_path / "in/pickles", check=True)
    faults = first_faults(tmp_path, f"in --report marks {flags}")
    assert faults == dict.fromkeys(["reconfigures", "wraps", "detaches", "pickles", "averages"])
    for name in PRINTERS:
        assert "蛇 0\n蛇 1" in (tmp_path / "marks" / name).with_suffix(".md").read_text()


@pytest.mark.parametrize("name", PRINTERS)
def test_the_editors_streams_are_as_pythons_own_too(name):
    workbench = Workbench(lambda thinking: None)
    workbench.call("start", json.dumps([PRINTERS[name], "battle", [], 1]))
    assert json.loads(workbench.call("step", "[]"))["printed"] == "蛇 0\n"


def test_the_editor_plays_a_bot_that_was_written_for_battlesnake():
    source = "def move(state):\n    print(state['turn'])\n    return {'move': 'up'}"
    workbench = Workbench(lambda thinking: None)
    workbench.call("start", json.dumps([source, "battle", [], 1]))
    reply = json.loads(workbench.call("step", "[]"))
    assert (reply["printed"], reply["problem"]) == ("0\n", None)


def test_only_trust_lets_a_brain_out(tmp_path):
    reaches_out = f"import msgspec\nopen({str(tmp_path / 'in/proof')!r}, 'w')\n{GREEDY}"
    hand_in(tmp_path / "in", {"ana.py": reaches_out})
    before = contents(tmp_path / "in")
    assert "--trust" in first_faults(tmp_path, "in greedy")["ana"]
    assert contents(tmp_path / "in") == before
    assert first_faults(tmp_path, "in greedy --trust")["ana"] is None
    assert (tmp_path / "in/proof").exists()


def test_a_busy_machine_changes_nothing_even_for_a_brain_that_watches_the_clock(tmp_path):
    hand_in(tmp_path, dict.fromkeys(["a.py", "b.py"], SEARCHES_BY_THE_CLOCK))
    options = "a.py b.py careful --rules battle --games 2 --ticks 12 --move-ms 3 --seed 1 --json"
    args = ["tournament", *shlex.split(options)]
    calm = run_forked(*args, cwd=tmp_path).stdout
    spin = "import time\nuntil = time.time() + 60\nwhile time.time() < until: pass"
    with running(sys.executable, "-c", spin) as spinning:
        os.sched_setaffinity(spinning.pid, first_core())
        busy = run_forked(*args, cwd=tmp_path, main=on_one_core).stdout
    assert busy == calm  # a replay's id is made from all that is in it
    assert [each["faults"] for each in json.loads(calm)["standings"]] == [0, 0, 0]


@pytest.mark.parametrize(("sleep_s", "moves"), [(600, 1), (0.04, 50), (0.004, 10_000)])
def test_with_trust_even_short_sleeps_add_up(monkeypatch, tmp_path, sleep_s, moves):
    monkeypatch.setattr(trusted, "MOST_IDLE_S", 0.2)
    hand_in(tmp_path, {"a.py": "import time\n" + moving(f"time.sleep({sleep_s})")})
    match = Match(PRESETS["battle"], "a", seed=1)
    with trusted.TrustedBrain(find_brain(str(tmp_path / "a.py")).setup(), 1, 200) as player:
        assert player.start()
        # Sleep is sampled, so a busy machine may take many moves to see enough of it.
        assert any(match.ask({"a": player}) == {"a": None} for _ in range(moves))
    assert "slept" in next(iter(player.conduct.faults))
