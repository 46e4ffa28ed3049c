"""`snakehall mark`, from the download to the upload."""

import csv
import json
import re
import shlex
import signal
import subprocess
import zipfile

import pytest

from snakehall.mistakes import MistakeError
from snakehall.tournament.report.folder import ReportFolder
from tests.marking.downloads import LAYOUTS, moodle, notebook, zipped
from tests.processes import SNAKEHALL, run_forked, running, wait_for
from tests.submissions import GREEDY, contents, hand_in, moving

# Its moves change with anything that it could learn about its pupil.
NOSY = """
import os, sys, time, zlib, paths
def move(game):
    clues = game.me.name, __file__, __name__, os.getcwd(), sys.argv, sys.path, time.time() // 9e3
    wanders = zlib.crc32(f"{clues}{game.tick}".encode()) % 3 == 0
    print(clues)
    return game.toward(None if wanders else paths.goal(game))
"""
PATHS = "def goal(game): return game.food"
QUICKLY = "--against random --against greedy --games 2 --seed 1"


def mark(folder, arguments):
    result = run_forked("mark", *shlex.split(arguments), cwd=folder)
    assert result.returncode == 0, result.stderr
    return result


def marks(folder, arguments):
    return json.loads(mark(folder, f"{arguments} --json").stdout)["marks"]


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def figures(row):
    return {key: row[key] for key in row.keys() - {"name", "id", "file", "similar_to"}}


def test_the_same_code_gets_the_same_mark_in_every_layout(tmp_path):
    work = {"brain.py": NOSY, "paths.py": PATHS}
    renamed = {"My snake.py": NOSY, "paths.py": PATHS}
    nested = {"essay.pdf": "", "mine.zip": zipped({f"Cy's/{n}": code for n, code in work.items()})}
    # A download never mixes layouts, but one that did is read in the same way.
    files = {"dee.py": NOSY, "paths.py": PATHS}
    for number, layout in enumerate(LAYOUTS[:-1]):
        pupils = {f"nobody{n}": {} for n in range(3 * number)}
        files |= layout(pupils | {f"a{number}": work, f"b{number}": renamed, f"c{number}": nested})
    hand_in(tmp_path, {"class.zip": zipped(files), "me.py": NOSY, "paths.py": PATHS})
    (alone,) = marks(tmp_path, f"me.py {QUICKLY}")
    *rows, module = marks(tmp_path, f"class.zip {QUICKLY}")
    assert (module["name"], module["mark"]) == ("paths", None)
    assert 0 < alone["mark"] < 100
    assert alone["problem"] == ""
    assert [figures(row) for row in rows] == [figures(alone)] * 16
    assert figures(marks(tmp_path, f"me.py {QUICKLY} --seed 2")[0]) != figures(alone)


def test_everyone_gets_a_row_and_a_page_under_the_name_that_the_site_needs(tmp_path):
    nested = {"src/brain.py": f"open('../data/a.txt')\n{GREEDY}", "data/a.txt": ""}
    pupils = {
        "Ana Nest": {"a.zip": zipped(nested)},
        "Bo Typo": {"brain.py": "def move(game)\n    return 'up'"},
        "Cy Forgot": {"brain.py": "def move(game):\n    game.toward(game.food)", "b.py": GREEDY},
        "Dee Word": {"brain.docx": ""},
        "Ed Library": {"brain.py": f"import msgspec\n{GREEDY}"},
        "=Fay()": {"brain.py": moving("1 / game.tick")},
    }
    hand_in(tmp_path, {"class.zip": zipped(moodle(pupils))})
    result = mark(tmp_path, f"class.zip --report marks {QUICKLY}")
    rows = read_csv(tmp_path / "marks/marks.csv")
    assert list(rows[0])[:8] == [
        *["name", "id", "mark", "file", "problem"],
        *["against random", "against greedy", "faults"],
    ]
    fay, ana, bo, cy, dee, ed = rows
    assert [row["mark"] for row in (bo, dee, ed)] == ["", "", ""]
    assert float(ana["mark"]) == (float(ana["against random"]) + float(ana["against greedy"])) / 2
    assert (ana["problem"], ana["seed"], ana["move_ms"]) == ("", "1", "200")
    assert "SyntaxError: expected ':' (brain.py, line 1)" in bo["problem"]
    assert "never steered" in cy["problem"]
    assert "--trust" in ed["problem"]
    assert fay["name"] == "'=Fay()"
    assert "faults in 4 of 4 games: ZeroDivisionError" in fay["problem"]
    assert all(row["problem"] in result.stdout for row in rows)

    with zipfile.ZipFile(tmp_path / "marks/feedback.zip") as feedback:
        pages = {name: feedback.read(name).decode() for name in feedback.namelist()}
    folders = {path.partition("/")[0] for path in moodle(pupils)}
    assert pages.keys() == {f"{folder}/feedback.html" for folder in folders}
    for path, page in pages.items():
        assert [name for name in pupils if name in page] == [path.partition("_")[0]]
    cys_page = next(page for path, page in pages.items() if "Cy" in path)
    assert "never steered" in cys_page
    assert "Another file could be the brain" in cys_page
    assert "--use" in cy["problem"]
    assert "--use" not in cys_page

    trusted = marks(tmp_path, f"class.zip {QUICKLY} --trust 'ed library'")
    assert (trusted[-1]["problem"], trusted[-1]["mark"]) == ("", float(ana["mark"]))


def test_a_brain_gets_one_mark_in_each_way_that_people_save_files(tmp_path):
    code = f"# café\n{GREEDY}"
    helped = "def move(game):\n    return game.toward(getattr(game, GOALS[0]))"
    ways = {
        "plain.py": code,
        "notepad.py": code.replace("\n", "\r\n").encode("utf-8-sig"),
        "powershell.py": code.encode("utf-16"),
        "ansi.py": code.encode("cp1252"),
        "old mac.py": code.replace("\n", "\r"),
        "tabs.py.txt": code.replace("    ", "\t").rstrip(),
        "shows.ipynb": notebook(code, "display('ready')\n!pip install x\nmove?"),
        "times.ipynb": notebook("%time GOALS = ['food']", helped),
        "writes.ipynb": notebook(
            "%%writefile helpers.py\nGOALS = ['food']", "from helpers import *", helped
        ),
    }
    hand_in(tmp_path / "in", ways)
    rows = marks(tmp_path, "in --against greedy --games 4 --seed 1")
    results = {row["file"]: (row["mark"], row["problem"]) for row in rows}
    assert results == dict.fromkeys(ways, (results["plain.py"][0], ""))
    assert results["plain.py"][0] > 0


def test_trust_lets_only_that_pupil_out(tmp_path):
    hand_in(tmp_path / "in", dict.fromkeys(["ana.py", "bo.py"], f"import msgspec\n{GREEDY}"))
    ana, bo = marks(tmp_path, "in --against random --games 1 --trust bo")
    assert ana["mark"] is None
    assert bo["mark"] is not None
    assert 'no pupil "cy"' in run_forked("mark", "in", "--trust", "cy", cwd=tmp_path).stderr
    hand_in(tmp_path / "in", {"dee/brain.docx": ""})
    assert "no Python file" in run_forked("mark", "in", "--trust", "dee", cwd=tmp_path).stderr


def test_a_mark_that_was_lost_to_lateness_says_so_and_move_ms_gives_more_time(tmp_path):
    slow = moving("if game.tick < 9: sum(range(150_000))", "return game.toward(game.food)")
    hand_in(tmp_path, {"ana.py": slow})
    options = "ana.py --against random --games 2 --seed 1"
    (late,) = marks(tmp_path, f"{options} --move-ms 1")
    assert late["problem"].startswith("It was too slow: a move came late in 2 of the games")
    (in_time,) = marks(tmp_path, f"{options} --move-ms 50")
    assert (in_time["problem"], in_time["move_ms"]) == ("", 50)
    assert in_time["mark"] > late["mark"]


def test_with_no_seed_it_makes_a_secret_one_and_says_how_to_set_the_same_test(tmp_path):
    hand_in(tmp_path, {"ana.py": GREEDY})
    options = "--against random --games 2 --move-ms 99"
    printed = mark(tmp_path, f"ana.py {options} --report one").stdout
    repeat = re.search("keep them secret: (.*)", printed)[1]
    mark(tmp_path, f"ana.py {repeat} --report two")
    (first,), (second,) = (read_csv(tmp_path / each / "marks.csv") for each in ("one", "two"))
    assert first == second
    assert re.fullmatch("[a-z]{20}", first["seed"])
    assert first["seed"] not in (tmp_path / "one/feedback/ana.html").read_text()
    assert marks(tmp_path, f"ana.py {options} --report one")[0]["seed"] == first["seed"]
    assert marks(tmp_path, f"ana.py {options}")[0]["seed"] != first["seed"]


def test_a_draw_is_half_a_point(tmp_path):
    hand_in(tmp_path, {"ana.py": "def move(game): return game.toward(None)"})
    (tmp_path / "config.toml").write_text('[rooms.short]\nrules = "battle"\nmax_ticks = 1')
    (row,) = marks(tmp_path, "ana.py --rules short --against random --games 3")
    assert row["mark"] == 50


def test_a_dry_run_plays_and_writes_nothing(tmp_path):
    files = {"ana/bot.py": moving("1 / 0"), "bo/a.pdf": "", "cy/main.py": "def move(game)"}
    hand_in(tmp_path / "in", files)
    before = contents(tmp_path)
    result = mark(tmp_path, "in --dry-run --report marks")
    assert "ana/bot.py" in result.stdout
    assert "ana:" not in result.stdout
    assert "bo: It has no Python file" in result.stdout
    assert (
        "cy: It could not be loaded: SyntaxError: expected ':' (main.py, line 1)" in result.stdout
    )
    assert contents(tmp_path) == before


def test_ctrl_c_leaves_the_finished_marks_and_names_the_rest(tmp_path):
    slow = moving("sum(range(2_000_000))", "return game.toward(game.food)")
    hand_in(tmp_path / "in", {"ana.py": GREEDY, "bo.py": slow, "cy.py": slow})
    command = *SNAKEHALL, *shlex.split("mark in --report marks --against greedy --games 10")
    with running(*command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as marking:
        wait_for((tmp_path / "marks/feedback/ana.html").exists, 60)
        marking.send_signal(signal.SIGINT)
        assert "These have no mark yet: bo, cy" in marking.stderr.read()
        assert marking.wait() == 130
    ana, bo, _ = read_csv(tmp_path / "marks/marks.csv")
    assert (bool(ana["mark"]), bo["mark"]) == (True, "")
    assert "stopped" in bo["problem"]
    assert zipfile.ZipFile(tmp_path / "marks/feedback.zip").namelist() == ["ana.html"]


@pytest.mark.parametrize(
    ("command", "file"),
    [
        ("mark ana.py", "marks.csv"),
        ("mark ana.py", "feedback.zip"),
        ("tournament ana.py greedy", "ana.md"),
    ],
)
def test_a_file_of_the_teachers_is_never_overwritten(tmp_path, command, file):
    hand_in(tmp_path, {"ana.py": GREEDY, f"out/{file}": "mine"})
    result = run_forked(*shlex.split(command), "--report", "out", cwd=tmp_path)
    assert result.returncode == 1
    assert f"{file} is there already" in result.stderr
    assert contents(tmp_path / "out") == {tmp_path / "out" / file: b"mine"}


def test_a_report_replaces_its_own_files_until_they_are_edited(tmp_path):
    def report(files):
        folder = ReportFolder(tmp_path, files, told.append)
        for name, data in files.items():
            folder.write(name, data)
        folder.finish()

    told = []
    report({"marks.csv": b"1", "left.md": b"1", "annotated.md": b"1"})
    (tmp_path / "annotated.md").write_bytes(b"mine")
    report({"marks.csv": b"2"})
    assert {path.name for path in tmp_path.glob("[!.]*")} == {"marks.csv", "annotated.md"}

    folder = ReportFolder(tmp_path, ["marks.csv"], told.append)
    (tmp_path / "marks.csv").write_bytes(b"edited during the games")
    folder.write("marks.csv", b"3")
    assert (tmp_path / "marks.csv").read_bytes() == b"edited during the games"
    assert (tmp_path / "marks-2.csv").read_bytes() == b"3"
    assert "marks-2.csv" in told[0]
    with pytest.raises(MistakeError, match="there already"):
        report({"marks.csv": b"4"})
