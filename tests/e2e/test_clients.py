import hashlib
import json
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from snakehall.brains import house_bots
from snakehall.brains.house_bots import HOUSE_BOTS
from snakehall.client.secret_file import secret_path
from tests.in_process import PATIENCE_S
from tests.processes import (
    SNAKEHALL,
    closed_port,
    in_a_terminal,
    run_forked,
    running_forked,
    wait_for,
)

GAME = json.loads((Path(__file__).parent.parent / "vectors/solo.json").read_text())[4]


def test_solo_plain_writes_exactly_the_recorded_game(tmp_path):
    (tmp_path / "brain.py").write_text(
        f"print('loading')\nmoves = iter({GAME['moves']!r})\n"
        "def move(game):\n    print('thinking')\n"
        "    return {'u': 'up', 'd': 'down', 'l': 'left', 'r': 'right'}[next(moves)]"
    )
    args = shlex.split("solo --plain --brain brain.py --tick-ms 0 --width 10 --height 10")
    output = subprocess.check_output([*SNAKEHALL, *args], cwd=tmp_path)
    frames, _, score = output.rpartition(b"\r\n")
    assert hashlib.sha256(frames + b"\r\n").hexdigest() == GAME["frames_sha256"]
    assert score == b"Final score: %d\n" % GAME["score"]


async def test_a_bot_reloads_without_losing_its_seat(serve, tmp_path):
    server, brain = serve("[game]\ntick_ms = 20"), tmp_path / "mine.py"
    brain.write_text("def move(game):\n    return 'up'")
    watcher = await server.connect()
    with running_forked("bot", brain, server.address, "--count", "2"):
        for source, heading in ("'up'", 0), ("'left'", 3):
            brain.write_text(f"def move(game):\n    return {source}")
            state = await watcher.expect(
                "state", where=lambda s, way=heading: [n["dir"] for n in s["snakes"]] == [way] * 2
            )
    assert [snake["name"] for snake in state["snakes"]] == ["mine-1", "mine-2"]
    assert server.output.count("joined") == 2


@pytest.mark.parametrize("command", ["bot greedy", "bot run:never-started", "play"])
def test_a_url_that_ends_in_a_bare_room_is_answered_with_the_rooms_url(serve, tmp_path, command):
    site = f"http://{serve().address}"
    result = run_forked(*command.split(), f"{site}/contest", cwd=tmp_path)
    assert result.returncode == 1
    assert f'If "contest" is a room, its address is {site}/play/contest' in result.stderr


async def test_a_bot_keeps_its_name_and_locks_no_classmate_out(serve, tmp_path, monkeypatch):
    server = serve()
    (tmp_path / "ana.py").write_text("def move(game): pass")

    def first_words(brain, last_word):
        with running_forked("bot", brain, server.address, cwd=tmp_path) as bot:
            wait_for(lambda: last_word in bot.stderr.read_text())
            return bot.stderr.read_text()

    path = secret_path("ana")
    assert f"The secret of ana is kept in {path}" in first_words("ana.py", "is kept in")
    stranger = await server.connect()
    assert (await stranger.join("ana"))["code"] in ("wrong_secret", "name_taken")
    assert "Playing as ana." in first_words("ana.py", "Playing")
    assert "Playing as greedy." in first_words("greedy", "Playing")
    assert list(path.parent.iterdir()) == [path]

    monkeypatch.setenv("SNAKEHALL_SECRETS_DIR", str(tmp_path / "another computer"))
    words = first_words("ana.py", "Playing")
    assert "If the name is yours" in words
    assert "Playing as ana-" in words


async def test_the_perfect_bot_plays_online_and_serve_seats_house_bots(serve):
    server = serve("", "--bots", "3")
    assert [
        snake["bot"] for snake in (await (await server.connect()).expect("state"))["snakes"]
    ] == [True] * 3
    ana = await server.player("ana", "/ws/tictactoe")
    with running_forked("bot", "perfect", server.address):
        await ana.expect("match", past=["waiting"])
        await ana.send("click", cell=0)
        answered = await ana.expect("match", where=lambda match: match["turn"] == "x")
        assert answered["board"] == "x...o...."


@pytest.mark.parametrize("command", [["play"], ["watch"], ["bot", "greedy"]])
def test_no_server_is_one_line(tmp_path, command):
    address = f"127.0.0.1:{closed_port()}"
    result = run_forked(*command, address, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr == f"No server answers at {address}: connection refused.\n"


def test_a_replay_that_is_on_the_server_is_pointed_to(tmp_path):
    result = run_forked("replay", "ladder-contest-0a1b", cwd=tmp_path)
    assert result.returncode == 1 and 'no replay "ladder-contest-0a1b" here' in result.stderr
    assert "at /replay/ID" in result.stderr


@pytest.mark.parametrize("ending", ["q", "SIGTERM"])
def test_a_real_terminal_is_played_in_and_restored(serve, tmp_path, ending):
    with in_a_terminal("play", serve().address, "--name", "pty-ana", cwd=tmp_path) as terminal:
        terminal.wait_for("pty-ana")
        assert terminal.has_changed_mode()
        if ending == "q":
            terminal.type("q")
        else:
            terminal.popen.terminate()
        terminal.wait_for("\x1b[?1049l")
        assert terminal.popen.wait(PATIENCE_S) == 0 and not terminal.has_changed_mode()


def test_nothing_needs_a_module_that_windows_lacks():
    script = """
import asyncio, importlib, pkgutil, subprocess, sys, unittest.mock
# Like the standard library, these look at the platform before they need fcntl or resource.
# So they are exempt. Two take seconds to import, so each module that we use of theirs is mocked.
import filelock
mcp_server = "", ".mcpserver", ".mcpserver.exceptions", ".transport_security"
for name in "distributed", "mcp", "mcp.types", *(f"mcp.server{part}" for part in mcp_server):
    sys.modules[name] = unittest.mock.MagicMock()
sys.modules.update(dict.fromkeys(["curses", "termios", "fcntl", "resource", "uvloop"]))
import snakehall, snakehall.clock
for module in pkgutil.walk_packages(snakehall.__path__, "snakehall."):
    importlib.import_module(module.name)
print(snakehall.clock.run(asyncio.sleep(0, "ran")))
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("ran\n", "")


async def test_two_peoples_brain_py_get_two_names_and_perfect_plays_no_snake(serve, tmp_path):
    server = serve()
    watcher = await server.connect()
    with ExitStack() as bots:
        for folder in tmp_path / "one", tmp_path / "two":
            folder.mkdir()
            (folder / "brain.py").write_text("def move(game): pass")
            bots.enter_context(running_forked("bot", "brain.py", server.address, cwd=folder))
        await watcher.expect("state", where=lambda state: len(state["snakes"]) == 2, past=["crown"])
    for where in [server.address, "--room", "arena"], [f"{server.url}/play/arena"]:
        result = run_forked("bot", "perfect", *where, cwd=tmp_path)
        assert result.returncode == 1 and "perfect plays tic-tac-toe" in result.stderr


def test_solo_shows_prints_steps_and_lends_its_terminal_to_the_debugger(tmp_path):
    (tmp_path / "brain.py").write_text(
        "def move(game):\n    print(f'seen-{game.tick}')\n    if game.tick == 1:\n"
        "        breakpoint()\n"
        "    return game.toward(game.food)"
    )
    flags = "--rules", "battle", "--against", "careful", "--against", "careful"
    with in_a_terminal("solo", "--brain", "brain.py", *flags, cwd=tmp_path) as terminal:
        terminal.wait_for("(Pdb)")
        terminal.type("p game.health * 1000\n")
        terminal.wait_for("99000")
        terminal.type("c\n")
        for text in "seen-2", "careful-2", "♥":
            terminal.wait_for(text)
        terminal.type("n")
        terminal.wait_for("paused")
        terminal.type("q")
        terminal.wait_for("Final score")


@pytest.mark.parametrize("name", HOUSE_BOTS)
def test_a_copy_of_a_house_bot_plays_as_it_does(tmp_path, name):
    shutil.copy(Path(house_bots.__file__).with_name(f"{name}.py"), tmp_path)
    (tmp_path / "config.toml").write_text(
        '[rooms.short]\nrules = "battle"\nmax_ticks = 12\ntick_ms = 20'
    )
    flags = shlex.split("--rules short --width 7 --height 7 --against greedy --tick-ms 0")
    copy, original = (
        run_forked("solo", "--brain", brain, *flags, cwd=tmp_path) for brain in (f"{name}.py", name)
    )
    assert copy.returncode == 0
    assert "Playing" in copy.stdout
    assert copy.stdout == original.stdout


def test_solo_repeats_a_game_whose_brain_iterates_over_a_set(tmp_path):
    (tmp_path / "brain.py").write_text(
        "def move(game):\n    return next(iter(set(game.safe_moves())), None)"
    )
    args = shlex.split(
        "solo --brain brain.py --rules battle --against careful --seed 7 --tick-ms 0"
    )
    games = {run_forked(*args, cwd=tmp_path).stdout for _ in range(4)}
    assert len(games) == 1
    assert "Playing" in games.pop()
