"""A teacher marks a class."""

import csv
import json
import re
import shlex
import signal

import psutil
import pytest

from snakehall import read_replay
from snakehall.programs.any_brain import find_brain
from snakehall.tournament.referee import Referee
from tests.forked import on_one_core
from tests.in_process import PATIENCE_S
from tests.processes import in_a_terminal, run_forked, running_forked, wait_for
from tests.submissions import CARELESS, GREEDY, hand_in

HANDED_IN = {
    **{f"Pupil {n}_4821{n}_assignsubmission_file_/bot.py": GREEDY for n in range(5)},
    **{f"pupil-{n}.py": CARELESS for n in range(6)},
    "typo.py": "def move(game)\n    return 'up'",
    "raises.py": "def move(game):\n    return game.safe_moves()[7]",
    "hangs.py": "def move(game):\n    while True: pass",
    "hungry.py": "def move(game):\n    return bytearray(1 << 30)",
    "chatty.py": "def move(game):\n    while True: print('```<b>' * 999)",
    "with helpers/brain.py": "from tools.paths import way\ndef move(game): return way(game)",
    "with helpers/tools/paths.py": "def way(game): return game.toward(game.food)",
    "ana.py": GREEDY,
    "ana/brain.py": CARELESS,
    "from notepad.py": "\ufeff" + GREEDY.replace("\n", "\r\n"),
    "=cmd|<b>x.py": CARELESS,
    "random.py": GREEDY,
    "remembers.py": "import sys\nassert not hasattr(sys, 'seen')\nsys.seen = 1\n" + GREEDY,
    "asks.py": "input('Ready?')\n" + GREEDY,
    "notes.py": "print('no brain here')",
    "essay.pdf": "%PDF",
    "__MACOSX/._ana.py": "\0",
}
GETS_STOPPED = """
import os, subprocess
def move(game):
    if game.tick == 0 and os.path.exists("busy"):
        me = os.getpid()
        subprocess.run(f"kill -STOP {me}; sleep 0.4; kill -CONT {me}", shell=True)
    return game.toward(game.food)
"""
BATTLE = "--rules", "battle", "--seed", "1"


# Without --trust, 5 ms is enough even on a busy machine, since the sandbox counts instructions.
@pytest.mark.parametrize("flags", ["--move-ms 5", "--move-ms 30 --trust"])
def test_a_folder_of_24_is_marked_and_each_pupil_is_told_why(tmp_path, flags):
    hand_in(tmp_path / "in", HANDED_IN)
    options = shlex.split(f"--games 2 --ticks 60 --report out {flags}")
    result = run_forked("tournament", "in", *BATTLE, *options, cwd=tmp_path)
    assert result.returncode == 0 and result.stderr.count("Skipped") == 2
    assert result.stderr.splitlines()[-1].startswith("These have no mark")
    assert result.stderr.index("typo cannot play") < result.stderr.index("raises: ")
    with (tmp_path / "out/marks.csv").open(encoding="utf-8-sig") as file:
        marks = {row["name"]: row for row in csv.DictReader(file)}
    skipped = [marks.pop(name) for name in ("essay", "notes")]
    assert all(row["problem"] and not row["rank"] for row in skipped)
    assert len(marks) == 24 and {"ana", "ana-2", "Pupil 3", "'=cmd|<b>x"} < marks.keys()
    assert [(name, row["games"]) for name, row in marks.items()][-2:] == [
        ("asks", "0"),
        ("typo", "0"),
    ]
    faulty = {name for name, row in marks.items() if row["faults"] != "0"}
    assert faulty == {"typo", "raises", "hangs", "hungry", "chatty", "asks"}
    assert marks["hangs"]["wall"] != "0" and marks["from notepad"]["wall"] == "0"

    pages = {path.stem: path.read_text() for path in (tmp_path / "out").glob("*.md")}
    assert len(pages) == 26 and pages["=cmd__b_x"].startswith("# =cmd\\|\\<b\\>x\n")
    for name, words in {
        "typo": "SyntaxError",
        "raises": 'raises.py", line 2',
        "hangs": "while True",
        "hungry": "512 MB",
    }.items():
        assert words in pages[name]
    assert "Your brain returned no move" in pages["raises"]
    assert len(pages["chatty"]) < 10_000 and "````text\n" in pages["chatty"]

    scope = {}
    exec(re.search(r"(?s)```python\n(.*?)```", pages["raises"])[1], scope)
    _, _, id, _, tick, _, name = command = re.search(r"```sh\n(.*)", pages["raises"])[1].split()
    last = list(read_replay(tmp_path / f"out/replays/{id}.jsonl.gz", name))[-1]
    assert (last.tick, str(last).split("\n")[:12]) == (
        int(tick),
        str(scope["game"]).split("\n")[:12],
    )
    with in_a_terminal(*command[1:], cwd=tmp_path / "out") as terminal:
        terminal.wait_for(f"tick {tick}  ·  paused")
        terminal.type("n")
        terminal.wait_for("You hit the wall")


def test_with_trust_time_off_the_cpu_costs_nothing_and_cores_change_nothing(tmp_path):
    hand_in(tmp_path, {"a.py": GETS_STOPPED, "b.py": CARELESS})
    args = (
        *shlex.split("tournament a.py b.py careful --games 3 --ticks 40 --move-ms 50 --json"),
        "--trust",
        *BATTLE,
    )
    calm = run_forked(*args, cwd=tmp_path).stdout
    (tmp_path / "busy").touch()
    assert run_forked(*args, cwd=tmp_path, main=on_one_core).stdout == calm
    assert [entry["faults"] for entry in json.loads(calm)["standings"]] == [0, 0, 0]


def test_a_changed_brain_overwrites_no_earlier_replay(tmp_path):
    replays = []
    for source in GREEDY, CARELESS:
        hand_in(tmp_path, {"a.py": source})
        result = run_forked(
            "tournament", "a.py", "greedy", *BATTLE, "--games", 2, "--json", cwd=tmp_path
        )
        replays += json.loads(result.stdout)["replays"]
    assert len(list(tmp_path.glob("snakehall-data/replays/*"))) == len(set(replays)) == 4


@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_is_left_behind(tmp_path, ending):
    spawns = "import subprocess\nsubprocess.Popen(['sleep', '600'], start_new_session=True)\n"
    hand_in(
        tmp_path,
        {"a.py": spawns + GREEDY, "b.py": "def move(game):\n    return sum(range(10**12))"},
    )
    flags = "--games", "500" if ending else "1", "--move-ms", "20", "--ticks", "20", "--json"

    def left():
        return [p for p in psutil.process_iter(["cwd"]) if p.info["cwd"] == str(tmp_path)]

    command = "tournament", "a.py", "b.py", "--trust", *BATTLE, *flags
    with running_forked(*command, cwd=tmp_path, own_workers=True) as tournament:
        wait_for(lambda: any(tmp_path.glob("snakehall-data/replays/*.gz")))
        if ending:
            tournament.send_signal(ending)
        tournament.wait(PATIENCE_S)
        printed = tournament.stdout.read_text()
    wait_for(lambda: not left())
    if ending in (None, signal.SIGINT):
        assert len(json.loads(printed)["standings"]) == 2


def test_a_brain_is_not_believed_about_its_time(tmp_path):
    source = (
        "import time\nreal, time.process_time = time.process_time, lambda: 0\n"
        "def move(game):\n    until = real() + 0.04\n    while real() < until: pass"
    )
    hand_in(tmp_path, {"liar.py": source})
    options = shlex.split("--games 1 --ticks 2 --move-ms 20 --json --trust")
    result = run_forked("tournament", "liar.py", "greedy", *BATTLE, *options, cwd=tmp_path)
    faults = {each["name"]: each["first_fault"] for each in json.loads(result.stdout)["standings"]}
    assert faults == {"liar": "a move took over 20 ms", "greedy": None}


def test_saving_a_brain_halfway_through_does_not_change_it(tmp_path):
    hand_in(tmp_path, {"a.py": "open(__file__, 'w').write('def move(')\n" + GREEDY})
    brain = find_brain(str(tmp_path / "a.py"))
    assert [Referee(None, 1, 200, 500).check(brain) for _ in "12"] == [None, None]
