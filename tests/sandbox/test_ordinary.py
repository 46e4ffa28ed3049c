"""An ordinary brain notices nothing, and one that fails is told why."""

import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest

from snakehall.brains import house_bots
from snakehall.editor.files import examples
from tests.submissions import GREEDY, contents, hand_in, moving

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = re.findall(r"(?s)```python (?:brain|ahead)\n(.*?)```", (DOCS / "bots.md").read_text())
HOUSE = [Path(house_bots.__file__).with_name(f"{name}.py") for name in house_bots.HOUSE_BOTS]


@pytest.mark.parametrize(
    "source", [*MANUAL, *examples().values(), *(path.read_text() for path in HOUSE)], ids=len
)
def test_our_own_brains_play(sandbox, source):
    trial = sandbox(source)
    assert trial.faults == ""
    assert None not in trial.moves


USES = """
import collections, copy, csv, dataclasses, datetime, decimal, enum, fractions, functools, glob
import gzip, hashlib, heapq, itertools, json, logging, math, os, pathlib, pickle, queue, random
import re, shelve, shutil, sqlite3, statistics, tempfile, time, typing, uuid, xml.etree.ElementTree
import sys
from tools.paths import WAY

@dataclasses.dataclass
class Note:
    text: str

@functools.cache
def depth(n):
    return n and depth(n - 1) + 1

here = pathlib.Path(__file__).parent
logging.basicConfig(level="INFO", format="%(message)s")
logging.info(list(csv.reader(open("data/table.csv", newline="", encoding="cp1252"))))
print(json.loads((here / "data" / "weights.json").read_text()), sorted(glob.glob("data/*")))
print([(top, names) for top, _, names in os.walk("tools")], os.path.getsize("data/weights.json"))
sys.stdin.reconfigure(encoding="utf-8")
pathlib.Path("log.txt").touch()
print(open("log.txt").read())
with open("log.txt", "a") as log:
    print("one", file=log)
with open("log.txt", "r+") as log:
    log.seek(0, 2)
    log.write("two")
os.makedirs("out/deep")
shutil.copy("log.txt", "out/deep")
os.replace("out/deep/log.txt", "out/log.txt")
print(open("out/log.txt").readlines(), sorted(os.listdir("out")))
with tempfile.TemporaryDirectory() as folder, gzip.open(folder + "/a.gz", "wb") as file:
    pickle.dump(Note("é"), file)
print(pickle.loads(pickle.dumps(Note("é"))), depth(300), statistics.mean([1, 2]))
print(datetime.datetime.strptime("2020-02-03", "%Y-%m-%d").year, len(hashlib.sha256().hexdigest()))
print(sqlite3.connect(":memory:").execute("select 1").fetchall(), len(str(uuid.uuid4())))
with shelve.open('shelf') as shelf:
    shelf['a'] = 1
print(dict(shelve.open('shelf')))
for clock in time.time, time.monotonic, time.perf_counter, time.process_time, time.thread_time:
    before = clock()
    sum(range(100_000))
    print(0 < clock() - before < 1, end=" ")

def move(game):
    time.sleep(0.01)
    return WAY
"""


def test_the_standard_library_and_its_own_files_work_as_they_do_outside(sandbox, tmp_path):
    files = {
        "ana/brain.py": USES,
        "ana/tools/paths.py": "WAY = 'left'",
        "ana/data/table.csv": "café,2\r\n".encode("cp1252"),
        "ana/data/weights.json": '{"food": 3}',
    }
    trial = sandbox(files)
    assert trial.faults == ""
    assert trial.moves == ["left", "left"]
    outside = subprocess.run(
        [sys.executable, "-B", "-u", "brain.py"],
        cwd=tmp_path / "ana",
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert trial.output == outside.stdout


def test_its_own_module_comes_before_a_standard_one(sandbox):
    files = {"ana/brain.py": "from heapq import WAY\ndef move(game): return WAY"}
    assert sandbox(files | {"ana/heapq.py": "WAY = 'left'"}).moves == ["left", "left"]


def test_a_file_is_found_whatever_its_capitals_as_on_her_laptop(sandbox):
    source = "def move(game): return open('data/weights.txt').read()"
    assert sandbox({"ana/brain.py": source, "ana/Data/Weights.TXT": "left"}).moves[0] == "left"


def test_tests_at_the_end_of_the_file_do_not_stop_it(sandbox):
    assert sandbox(f"import unittest\n{GREEDY}unittest.main()").faults == ""


def test_a_notebooks_export_can_write_a_module_and_import_it(sandbox):
    source = "get_ipython().run_cell_magic('writefile', 'ways.py', 'WAY = \"left\"')\n"
    assert sandbox(f"{source}import ways\ndef move(game): return ways.WAY").moves[0] == "left"


def test_each_game_starts_from_the_files_as_they_were_handed_in(sandbox, tmp_path):
    source = "import json\nseen = json.load(open('seen.json'))\n" + moving(
        "seen.append(game.tick)",
        "json.dump(seen, open('seen.json', 'w'))",
        "print(open('seen.json').read())",
    )
    hand_in(tmp_path, {"ana/brain.py": source, "ana/seen.json": "[]"})
    before = contents(tmp_path)
    assert [sandbox({}).output for _ in range(2)] == ["[0]\n[0, 0]\n"] * 2
    assert contents(tmp_path) == before


def test_its_clock_and_its_luck_follow_the_seed(sandbox):
    source = "import datetime, os, random, time, uuid\n" + moving(
        "until, count = time.time() + 0.005, 0",
        "while time.time() < until: count += 1",
        "print(count, random.random(), random.Random().random(), os.urandom(4), uuid.uuid4())",
        "print(datetime.datetime.now(), time.process_time(), id(object()), set('abcdef'))",
    )
    first, again, other = (sandbox(source, seed=seed) for seed in (1, 1, 2))
    assert first.faults == ""
    assert first == again
    assert first.output != other.output
    assert 5 <= first.slowest_ms < 10


@pytest.mark.parametrize(
    ("lines", "line"),
    [
        (["for _ in range(25_000): pass", "while True: pass"], "while True: pass"),
        (["sum(range(10**12))"], "sum(range(10**12))"),
        (["while True:", "    try: sum(range(9))", "    except BaseException: pass"], "line"),
    ],
)
def test_a_hang_is_shown_with_its_line_and_what_was_printed(sandbox, lines, line):
    source = "calls = []\n" + moving(
        "calls.append(1)", "if len(calls) == 1: return 'down'", "print('thinking')", *lines
    )
    trial = sandbox(source, ticks=3, move_ms=5)
    assert trial.moves == ["down", None, None]
    assert "a move took over 5 ms" in trial.faults
    assert line in trial.faults
    assert trial.output == "thinking\n"


# The last of it goes in small pieces. The buffer is never written to, which spares seconds.
FILLS_ITS_MEMORY = """
import io
kept = [io.BufferedReader(io.BytesIO(), 440 << 20)]
while True: kept.append(b'x' * 4000)
"""


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (moving("1 / 0"), ['brain.py", line 2', "1 / 0", "ZeroDivisionError"]),
        (moving("gam.food"), ["Did you mean: 'game'"]),
        (moving("move(game)"), ["RecursionError"]),
        (FILLS_ITS_MEMORY, ["512 MB"]),
        (moving("input()"), ["EOFError"]),
        (moving("exit()"), ["SystemExit"]),
        (moving("open('weights.json')"), ["line 2", "FileNotFoundError"]),
        ("def move(game)", ["SyntaxError", "def move(game)"]),
        ("import nowhere", ["nowhere"]),
        ("if 0: pass\n" + "elif 1: pass\n" * 7000, ["too complex"]),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_mistake_is_explained_as_a_mistake(sandbox, source, words):
    faults = sandbox(source, ticks=1).faults
    assert all(word in faults for word in words), faults
    assert "--trust" not in faults
    assert "snakehall" not in faults
    assert "_pyio" not in faults


@pytest.mark.parametrize(
    "line",
    [
        "import numpy",
        "import msgspec",
        "import ctypes",
        "import threading; threading.Thread().start()",
        "import concurrent.futures as f; f.ThreadPoolExecutor().submit(print)",
        "import multiprocessing; multiprocessing.Pool()",
        "import subprocess; subprocess.run('ls')",
        "import urllib.request; urllib.request.urlopen('http://127.0.0.1:1/')",
        "import sqlite3; sqlite3.connect('moves.db')",
        "import asyncio; asyncio.run(asyncio.sleep(0))",
        "import signal; signal.alarm(1)",
    ],
)
def test_a_brain_that_needs_more_is_told_of_the_flag(sandbox, line):
    trial = sandbox(f"{line}\n{GREEDY}")
    assert not trial.loaded
    assert "--trust" in trial.faults
    assert 'brain.py", line 1' in trial.faults


def test_a_recursion_too_deep_for_the_sandbox_is_shown_with_its_line(sandbox):
    source = "import sys\nsys.setrecursionlimit(10**6)\n" + moving("max(move(game) for _ in 'a')")
    faults = sandbox(source, ticks=1).faults
    assert "recursion with no end" in faults
    assert "max(move(game)" in faults


def test_a_helper_may_call_a_variable_move(sandbox):
    files = {"bo.py": f"import grid\n{GREEDY}", "grid.py": "for move in 'ab': pass"}
    assert sandbox(files, "bo.py").faults == ""


def test_a_single_file_that_wants_data_is_told_to_be_a_folder(sandbox):
    files = {"bo.py": f"open('weights.pickle')\n{GREEDY}", "weights.pickle": pickle.dumps(1)}
    assert "give that folder" in sandbox(files, "bo.py").faults
