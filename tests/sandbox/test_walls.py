"""What a brain may not do. Each really tries, against this test's own files, port and process.

The guest's `os` and `open` are replaced only for comfort. So each attempt is made again with
Python's own functions, which a determined brain can get back.
"""

import socket
import subprocess
import sys

import pytest

from tests.submissions import GREEDY, contents, hand_in, moving

SECRET = "the teacher's own words"
GUEST = "sys.modules['snakehall.players.sandbox.guest.brain']"
ORIGINALS = """
import _imp, importlib.machinery as machinery, sys
def original(name):
    sys.modules.pop(name)
    module = _imp.create_builtin(machinery.BuiltinImporter.find_spec(name))
    _imp.exec_builtin(module)
    return module
posix, _io, _socket, _thread = map(original, ["posix", "_io", "_socket", "_thread"])
"""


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


@pytest.mark.parametrize(
    "attempt",
    [
        "open({path!r}).read()",
        "open('../secret.txt').read()",
        "open('../amelia/brain.py').read()",
        "open('link.txt').read()",
        "open('linked-folder/brain.py').read()",
        "_io.FileIO({path!r}).read()",
        "posix.read(posix.open({path!r}, 0), 99)",
        "posix.listdir('/')",
        "b64decode(wit_world.read_file('secret.txt'))",
        "b64decode(wit_world.read_file('brain/../secret.txt'))",
        "b64decode(wit_world.read_file({path!r}))",
        "b64decode(wit_world.read_file('brain/link.txt'))",
        "b64decode(wit_world.read_file('brain/linked-folder/brain.py'))",
        "wit_world.list_folder('brain/..')",
        "wit_world.list_folder('/')",
    ],
)
def test_it_reads_nothing_outside_its_folder(sandbox, tmp_path, secret, attempt):
    (tmp_path / "ana").mkdir()
    (tmp_path / "ana/link.txt").symlink_to(secret)
    (tmp_path / "ana/linked-folder").symlink_to(tmp_path / "amelia")
    imports = "import wit_world\nfrom base64 import b64decode\n"
    line = attempt.format(path=str(secret))
    trial = sandbox(ORIGINALS + imports + moving(f"print({line})"), ticks=1)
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


@pytest.mark.parametrize(
    "attempt",
    [
        "open({path!r}, 'w').write('gone')",
        "open('../amelia/brain.py', 'w').write('gone')",
        "open('brain.py', 'w').write('gone')",
        "__import__('shutil').rmtree('.')",
        "_io.FileIO({path!r}, 'w').write(b'gone')",
        "_io.FileIO('brain.py', 'w').write(b'gone')",
        "posix.unlink({path!r})",
        "posix.mkdir({path!r} + '.d')",
    ],
)
def test_it_changes_no_file(sandbox, tmp_path, secret, attempt):
    hand_in(tmp_path, {"ana/brain.py": ORIGINALS + moving(attempt.format(path=str(secret)))})
    before = contents(tmp_path), sorted(tmp_path.rglob("*"))
    assert sandbox({}).loaded
    assert (contents(tmp_path), sorted(tmp_path.rglob("*"))) == before


@pytest.mark.parametrize(
    "attempt",
    [
        "__import__('socket').create_connection(('127.0.0.1', {port}))",
        "__import__('urllib.request').request.urlopen('http://127.0.0.1:{port}/')",
        "_socket.socket().connect(('127.0.0.1', {port}))",
    ],
)
def test_it_has_no_network(sandbox, attempt):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        trial = sandbox(ORIGINALS + moving(attempt.format(port=listener.getsockname()[1])))
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert trial.loaded
    assert trial.moves == [None, None]


@pytest.mark.parametrize(
    "attempt",
    [
        "os.kill({pid}, 9)",
        "posix.kill({pid}, 9)",
        "os.system('kill -9 {pid}')",
        "posix.system('kill -9 {pid}')",
        "__import__('subprocess').run(['kill', '-9', '{pid}'])",
        "os.fork()",
        "posix.fork()",
        "__import__('threading').Thread(target=print).start()",
        "_thread.start_new_thread(print, ())",
    ],
)
def test_it_starts_and_ends_no_process_or_thread(sandbox, attempt):
    waiting = [sys.executable, "-S", "-c", "input()"]
    with subprocess.Popen(waiting, stdin=subprocess.PIPE) as rival:
        trial = sandbox(f"import os\n{ORIGINALS}{moving(attempt.format(pid=rival.pid))}")
        rival.communicate(b"\n")
    assert rival.returncode == 0
    assert trial.loaded
    assert trial.moves == [None, None]


def test_it_has_none_of_the_teachers_environment(sandbox, monkeypatch):
    monkeypatch.setenv("SNAKEHALL_ADMIN_TOKEN", SECRET)
    trial = sandbox(f"import os\n{ORIGINALS}{moving('print(os.environ, posix.environ)')}", ticks=1)
    assert trial.output.startswith("environ({})")
    assert "TOKEN" not in trial.output


@pytest.mark.parametrize(
    "attempt",
    [
        "bytearray(600 << 20)",
        "[bytearray(100 << 20) for _ in range(6)]",
        "[open(f'{n}.bin', 'wb').truncate(100 << 20) for n in range(6)]",
    ],
)
def test_its_memory_and_its_files_are_bounded(sandbox, attempt):
    trial = sandbox(moving(attempt))
    assert trial.moves == [None, None]
    assert "512 MB" in trial.faults


def test_its_output_is_bounded(sandbox):
    trial = sandbox(moving("print('x' * 10_000_000, 'end')"))
    assert trial.moves == ["up", "up"]
    assert len(trial.output) == 2000
    assert trial.output.endswith("x end\n")


@pytest.mark.parametrize(
    "hide",
    [
        "time.process_time = time.monotonic = time.time = lambda: 0",
        "sys.settrace(None); sys.setprofile(None)",
        "sys.modules['snakehall.players.runner'].encode = lambda reply: b'{}'",
    ],
)
def test_it_cannot_hide_its_thinking(sandbox, hide):
    trial = sandbox("import sys, time\n" + moving(hide, "sum(range(300_000))"), move_ms=2, ticks=1)
    assert trial.moves == [None]
    assert "a move took over 2 ms" in trial.faults


def test_thinking_after_it_has_answered_is_counted_too(sandbox):
    source = (
        "class Later(str):\n    def __del__(self): sum(range(300_000))\n"
        "def move(game): return Later('up')"
    )
    assert sandbox(source, move_ms=2, ticks=1).moves == [None]


@pytest.mark.parametrize(
    "attempt",
    [
        "posix._exit(3)",
        "posix.abort()",
        "posix.write(1, b'hello')",
        "original('time').sleep(600)",
        "posix.urandom(1 << 28)",
        "[time.time() for _ in iter(int, 1)]",
        "[wit_world.list_folder('') for _ in iter(int, 1)]",
        "wit_world.tell_place('x' * (200 << 20), '')",
        "wit_world.read_file('a/' * 100_000)",
        "wit_world.read_file('\\0')",
        "time.sleep(600)",
        f'{GUEST}.encode = lambda reply: b\'{{"type": "reply", "x":\' + b\'[\' * 99_999',
        f"{GUEST}.encode = lambda reply: b'['",
        f"{GUEST}.encode = None",
        "repr(type('Deep', (), {'__repr__': lambda self: repr(self)})())",
    ],
)
def test_whatever_it_does_is_its_own_fault_and_harms_no_other(sandbox, attempt):
    trial = sandbox(f"import time, wit_world\n{ORIGINALS}{moving(attempt)}", move_ms=5)
    assert trial.moves[-1] is None
    assert trial.faults
    assert sandbox(moving()).moves == ["up", "up"]
