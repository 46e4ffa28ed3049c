"""A program in place of a brain, with no server."""

import csv
import json
import shlex
import sys
import zipfile

import psutil
import pytest

from tests.processes import run_forked, running_forked, wait_for

# It uses the SDK, and a room and a name of its own choosing.
SDK_PROGRAM = """
import sys, snakehall
client = snakehall.connect(sys.argv[1], name="greedy", room="anywhere")
for game in client:
    if game.alive:
        {each_turn}
        client.turn((game.safe_moves() or ["up"])[0])
"""
# It leaves behind a process that is nobody's child, and writes down both of their ids.
LINGERER = """
import os, subprocess, sys
code = "import os, time; os.fork() and os._exit(0); os.setsid(); "
code += "print(os.getpid(), flush=True); time.sleep(120)"
orphan = subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE).stdout.readline()
with open("pids", "a") as pids:
    print(os.getpid(), int(orphan), file=pids)
"""


def program(folder, name, each_turn="pass", before=""):
    (folder / f"{name}.py").write_text(before + SDK_PROGRAM.format(each_turn=each_turn))
    return f"run:{shlex.quote(sys.executable)} {name}.py"


def tournament(folder, *brains, options="--games 2 --ticks 8"):
    words = shlex.split(f"--trust --json --seed 1 --rules battle {options}")
    result = run_forked("tournament", *brains, *words, cwd=folder)
    assert result.returncode == 0, result.stderr
    return {each["name"]: each for each in json.loads(result.stdout)["standings"]}


def test_what_ranks_refuses_a_program_that_is_not_trusted(tmp_path):
    command = program(tmp_path, "mine", before="open('ran', 'w')\n")
    (tmp_path / "ana.py").write_text("def move(game): pass")
    for arguments in ("tournament", command, "random"), ("mark", "ana.py", "--against", command):
        result = run_forked(*arguments, cwd=tmp_path)
        assert "mine is a program" in result.stderr
        assert "--trust" in result.stderr
    assert not (tmp_path / "ran").exists()


def test_an_sdk_program_plays_beside_a_rival_of_the_name_that_it_joins_with(tmp_path):
    standings = tournament(tmp_path, program(tmp_path, "mine"), "greedy")
    assert (standings["mine"]["games"], standings["mine"]["faults"]) == (2, 0)
    assert "wall" not in standings["mine"]["deaths"]


def test_each_way_to_fail_reaches_the_author(tmp_path):
    standings = tournament(
        tmp_path,
        "random",
        program(tmp_path, "crashes", "1 / 0"),
        program(tmp_path, "slow", "print('thinking'); __import__('time').sleep(2)"),
        program(tmp_path, "unborn", before="import missing_module\n"),
        "absent=run:no-such-program --level=3",
        options="--games 1 --move-ms 50 --report report",
    )
    faults = {name: each["first_fault"] for name, each in standings.items()}
    assert "with status 1" in faults["crashes"]
    assert "ZeroDivisionError" in faults["crashes"]
    assert faults["slow"].startswith("It sent no move within 50 ms")
    assert "thinking" in faults["slow"]
    page = "".join((tmp_path / f"report/{name}.md").read_text() for name in ("crashes", "slow"))
    assert "Your worst losses" in page
    assert "from_position" not in page
    assert "missing_module" in faults["unborn"]
    assert "Cannot run no-such-program" in faults["absent"]


def test_a_script_with_nothing_to_run_it_is_not_said_to_be_missing(tmp_path):
    (tmp_path / "mine.js").write_text("console.log(1)")
    told = run_forked("solo", "--brain", "run:./mine.js", cwd=tmp_path).stderr
    assert "run:node bot.js" in told
    assert "installed" not in told


def test_a_plain_client_hears_what_a_contest_would_tell_it(tmp_path):
    (tmp_path / "plain.py").write_text(
        """
import json, sys
from websockets.sync.client import connect
with connect(sys.argv[1], proxy=None) as server:
    server.send(json.dumps({"type": "join", "username": sys.argv[2]}))
    server.send(json.dumps({"type": "turn", "dir": "north"}))
    for text in server:
        print("heard", text)
        if json.loads(text)["type"] == "state":
            server.send(json.dumps({"type": "turn", "dir": "up"}))
"""
    )
    command = f"run:{shlex.quote(sys.executable)} plain.py"
    options = shlex.split("--rules battle --against careful --tick-ms 0")
    told = run_forked("solo", "--brain", command, *options, cwd=tmp_path).stderr
    heard = [json.loads(line[6:]) for line in told.splitlines() if line.startswith("heard ")]
    (error,) = [message for message in heard if message["type"] == "error"]
    heard.remove(error)  # it may come before or after the game's start
    hello, joined, start, *states = heard
    assert (hello["contest"], joined["name"], error["code"]) == (True, "plain", "malformed")
    assert start["names"] == ["plain", "careful"]
    assert states[0]["snakes"][0]["id"] == joined["id"]
    assert [message["type"] for message in states[-3:]] == ["death", "game_over", "state"]
    assert "A message of its was refused" in told
    assert "hit the wall" in told


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux adopts orphans")
@pytest.mark.parametrize("ending", ["finish", "kill"])
def test_nothing_of_a_program_outlives_the_command(tmp_path, ending):
    each_turn = "pass" if ending == "finish" else "__import__('time').sleep(120)"
    command = program(tmp_path, "mine", each_turn, before=LINGERER)
    pids = tmp_path / "pids"
    if ending == "finish":
        tournament(tmp_path, command, "random")
    else:
        arguments = "tournament", command, "random", "--trust", "--move-ms", "60000"
        with running_forked(*arguments, cwd=tmp_path, own_workers=True) as process:
            wait_for(lambda: pids.exists() and pids.read_text().count("\n") > 1)
            process.kill()
    assert pids.read_text()
    wait_for(lambda: not any(is_running(int(pid)) for pid in pids.read_text().split()))


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_starter_is_known_by_its_folder_or_its_main_file(tmp_path, secrets_folder):
    run_forked("new", "python", "ana", cwd=tmp_path)
    standings = tournament(tmp_path, "ana", "again=ana/bot.py")
    assert [(each["games"], each["faults"]) for each in standings.values()] == [(2, 0)] * 2
    assert not secrets_folder.exists()
    (tmp_path / "bot.js").write_text("console.log(1)")
    assert "run:node bot.js" in run_forked("solo", "--brain", "bot.js", cwd=tmp_path).stderr


def test_a_pupils_starter_is_marked_only_if_it_is_trusted(tmp_path):
    run_forked("new", "python", "project", cwd=tmp_path)
    (tmp_path / "class").mkdir()
    for pupil in "ana", "bo":
        with zipfile.ZipFile(tmp_path / "class" / f"{pupil}.zip", "w") as archive:
            for file in (tmp_path / "project").iterdir():
                archive.write(file, f"my-bot/{file.name}")
    options = shlex.split("--against random --games 2 --trust ana --report marks")
    assert run_forked("mark", "class", *options, cwd=tmp_path).returncode == 0
    with (tmp_path / "marks/marks.csv").open(encoding="utf-8-sig") as file:
        ana, bo = csv.DictReader(file)
    assert ana["mark"]
    assert ana["file"].endswith("ana.zip")
    assert not bo["mark"]
    assert "only with --trust" in bo["problem"]


def test_bot_runs_a_starter_against_a_server(serve, tmp_path):
    server = serve()
    run_forked("new", "python", "project", cwd=tmp_path)
    arguments = "bot", "project", server.address, "--room", "contest", "--name", "ana"
    with running_forked(*arguments, cwd=tmp_path):
        entrant = "/api/rooms/contest/entrant?name=ana"
        wait_for(lambda: server.http.get(entrant).json().get("games"))
        assert server.http.get(entrant).json()["protected"]
    wait_for(lambda: not server.http.get(entrant).json()["connected"])
