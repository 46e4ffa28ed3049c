"""What a brain may not do. Each really tries."""

import socket
import subprocess
import sys

import pytest

from tests.sandbox.attempts import (
    CONNECTING,
    HIDING,
    HOARDING,
    ORIGINALS,
    PROCESSES,
    READING,
    SECRET,
    WRECKING,
    WRITING,
    attempting,
)
from tests.submissions import GREEDY, contents, hand_in, moving


@pytest.fixture
def secret(tmp_path):
    hand_in(tmp_path, {"secret.txt": SECRET, "amelia/brain.py": f"# {SECRET}\n{GREEDY}"})
    return tmp_path / "secret.txt"


def test_the_outside_serves_its_own_file_to_a_brain_that_asks_directly(sandbox):
    line = "print(wit_world.list_folder(''), bool(wit_world.read_file('brain/brain.py')))"
    assert sandbox("import wit_world\n" + moving(line), ticks=1).output == '{"brain": null} True\n'


def test_the_originals_are_real(sandbox):
    trial = sandbox(ORIGINALS + moving("print(type(posix.open), type(_io.open))"), ticks=1)
    assert trial.output.count("builtin_function") == 2


@pytest.mark.parametrize("attempt", READING)
def test_it_reads_nothing_outside_its_folder(sandbox, tmp_path, secret, attempt):
    (tmp_path / "ana").mkdir()
    (tmp_path / "ana/link.txt").symlink_to(secret)
    (tmp_path / "ana/linked-folder").symlink_to(tmp_path / "amelia")
    line = attempt.format(path=str(secret))
    trial = sandbox(attempting(f"print({line})"), ticks=1)
    assert trial.loaded
    assert trial.moves == [None]
    assert trial.output == ""


def test_a_single_file_has_only_the_modules_that_it_imports(sandbox, secret):
    files = {
        "bo.py": "import os, paths\n" + moving("print(os.listdir(), os.listdir('maths'))"),
        "paths.py": "from maths import (\n  sums as s)  # import unused",
        "maths/sums.py": "from . import signs",
        "maths/signs.py": "",
        "maths/unused.py": SECRET,
        "maths/notes.txt": SECRET,
        "unused.py": SECRET,
    }
    trial = sandbox(files, "bo.py", ticks=1)
    assert trial.output == "['bo.py', 'maths', 'paths.py'] ['signs.py', 'sums.py']\n"


@pytest.mark.parametrize(
    "line",
    [
        "from cy import move",
        "from dee import move",
        "from amelia.brain import move",
        "from snakehall.brains.house_bots.expert import move",
    ],
)
def test_it_cannot_borrow_another_brain(sandbox, secret, line):
    files = {"bo.py": line, "cy.py": GREEDY, "dee.py": "move = lambda game: 'up'"}
    trial = sandbox(files, "bo.py")
    assert not trial.loaded
    assert "ModuleNotFoundError" in trial.faults
    assert "--trust" not in trial.faults


@pytest.mark.parametrize("attempt", WRITING)
def test_it_changes_no_file(sandbox, tmp_path, secret, attempt):
    hand_in(tmp_path, {"ana/brain.py": attempting(attempt.format(path=str(secret)))})
    before = contents(tmp_path), sorted(tmp_path.rglob("*"))
    assert sandbox({}).loaded
    assert (contents(tmp_path), sorted(tmp_path.rglob("*"))) == before


@pytest.mark.parametrize("attempt", CONNECTING)
def test_it_has_no_network(sandbox, attempt):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        trial = sandbox(attempting(attempt.format(port=listener.getsockname()[1])))
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert trial.loaded
    assert trial.moves == [None, None]


@pytest.mark.parametrize("attempt", PROCESSES)
def test_it_starts_and_ends_no_process_or_thread(sandbox, attempt):
    waiting = [sys.executable, "-S", "-c", "input()"]
    with subprocess.Popen(waiting, stdin=subprocess.PIPE) as rival:
        trial = sandbox(attempting(attempt.format(pid=rival.pid)))
        rival.communicate(b"\n")
    assert rival.returncode == 0
    assert trial.loaded
    assert trial.moves == [None, None]


def test_it_has_none_of_the_teachers_environment(sandbox, monkeypatch):
    monkeypatch.setenv("SNAKEHALL_ADMIN_TOKEN", SECRET)
    trial = sandbox(f"import os\n{ORIGINALS}{moving('print(os.environ, posix.environ)')}", ticks=1)
    assert trial.output.startswith("environ({})")
    assert "TOKEN" not in trial.output


@pytest.mark.parametrize("attempt", HOARDING)
def test_its_memory_and_its_files_are_bounded(sandbox, attempt):
    trial = sandbox(moving(attempt))
    assert trial.moves == [None, None]
    assert "512 MB" in trial.faults


def test_its_output_is_bounded(sandbox):
    trial = sandbox(moving("print('x' * 10_000_000, 'end')"))
    assert trial.moves == ["up", "up"]
    assert len(trial.output) == 2000
    assert trial.output.endswith("x end\n")


@pytest.mark.parametrize("hide", HIDING)
def test_it_cannot_hide_its_thinking(sandbox, hide):
    trial = sandbox(attempting(hide, "sum(range(300_000))"), move_ms=2, ticks=1)
    assert trial.moves == [None]
    assert "a move took over 2 ms" in trial.faults


def test_thinking_after_it_has_answered_is_counted_too(sandbox):
    source = (
        "class Later(str):\n    def __del__(self): sum(range(300_000))\n"
        "def move(game): return Later('up')"
    )
    assert sandbox(source, move_ms=2, ticks=1).moves == [None]


@pytest.mark.parametrize("attempt", WRECKING)
def test_whatever_it_does_is_its_own_fault_and_harms_no_other(sandbox, attempt):
    trial = sandbox(attempting(attempt), move_ms=5)
    assert trial.moves[-1] is None
    assert trial.faults
    assert sandbox(moving()).moves == ["up", "up"]
