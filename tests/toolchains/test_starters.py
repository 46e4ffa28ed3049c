"""Every starter is generated, built and run by the commands in its README."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from threading import Thread

import pytest
import websockets.sync.server
from msgspec import msgpack

from snakehall.client.secret_file import secret_path
from snakehall.starters import STARTERS
from tests.processes import free_port, run, running, wait_for

pytestmark = pytest.mark.timeout(900)
CONFIG = """
[game]
tick_ms = 30
board_width = 16
board_height = 12
edges = "kill"
max_health = 40
[rooms.contest]
contest = true
min_move_ms = 5
max_ticks = 10
"""
# The first line of each `move`, and what makes it slow.
SLOWLY = {
    "python": ("    moves = safe", '    __import__("time").sleep(0.15)\n'),
    "javascript": ("  const [x, y]", "  for (const end = Date.now() + 150; Date.now() < end; );\n"),
    "rust": ("    let (x, y)", "    std::thread::sleep(std::time::Duration::from_millis(150));\n"),
    "go": ("\tif len(state", "\tfor n := 0; n < 4e8; n++ {\n\t}\n"),
    "java": (
        "        int[] head",
        "        java.util.concurrent.locks.LockSupport.parkNanos(150_000_000);\n",
    ),
    "csharp": ("    var head", "    Thread.Sleep(150);\n"),
    "lua": ("  local head", "  require('cqueues').sleep(0.15)\n"),
}
LANGUAGES = [
    pytest.param(language, marks=pytest.mark.needs(starter.command.split()[0]))
    for language, starter in STARTERS.items()
]
AWKWARD_NAME = "Zoë*🐍-" + "Ab" * 20 + "蛇" * 18


class Project:
    def __init__(self, folder):
        self.folder, self.log = folder, folder / "log.txt"
        readme = (folder / "README.md").read_text()
        self.plain, self._with_arguments = re.findall(r"(?m)^    (.*)", readme)

    def given(self, arguments):
        return self._with_arguments.replace("ADDRESS NAME", arguments)

    @contextmanager
    def running(self, command):
        options = {"shell": True, "cwd": self.folder, "start_new_session": True}
        with (
            self.log.open("w") as log,
            subprocess.Popen(command, stdout=log, stderr=log, **options) as bot,
        ):
            try:
                yield bot
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(bot.pid, signal.SIGKILL)

    def says(self, words, times=1):
        return wait_for(lambda: self.log.read_text().count(words) >= times, 60)


@pytest.mark.parametrize("language", LANGUAGES)
async def test_a_starter_does_all_that_its_readme_says(language, serve, tmp_path):
    server = serve(CONFIG, routine=["death"])
    assert run("new", language, "my bot", "--server", server.address, cwd=tmp_path).returncode == 0
    project, nowhere = Project(tmp_path / "my bot"), f"127.0.0.1:{free_port()}"
    with project.running(project.given(f"{nowhere} ana")) as bot:
        assert bot.wait() != 0
    assert f"Cannot reach ws://{nowhere}/ws/main" in project.log.read_text()

    watcher = await server.connect()
    with project.running(project.plain) as bot:
        project.says(f"Playing as {language}-")
        await watcher.expect("state", where=lambda s: s["snakes"] and s["snakes"][0]["score"] >= 3)
        os.killpg(bot.pid, signal.SIGINT)
        bot.wait()
    assert not re.search("(?i)traceback|exception", project.log.read_text())

    with project.running(project.given(f"http://localhost:{server.port}/play/contest ana s3cret")):
        project.says("Game over: place", 2)
        server.kill()
        server = serve(CONFIG, port=server.port, routine=["death"])
        project.says("Playing as ana", 2)
    assert (await (await server.connect("/ws/contest")).join("ana"))["code"] in (
        "wrong_secret",
        "name_taken",
    )

    source, (line, pause) = project.folder / STARTERS[language].source, SLOWLY[language]
    source.write_text(source.read_text().replace(line, pause + line))
    server.stop()
    server = serve(CONFIG, "--trace", port=server.port)
    with project.running(project.given("slow")):
        answered = wait_for(
            lambda: len(t := re.findall(r"sent Turn.*tick=(\d+)", server.output)) > 8 and t, 60
        )
    assert int(answered[8]) - int(answered[0]) > 16


@contextmanager
def refusing_server(first_messages):
    """Yield an address, and a list of the joins that come to it. Each is refused in the end."""
    joins = []
    refusal = {"type": "error", "code": "wrong_secret", "hint": "It is held."}

    def handle(socket):
        join = socket.recv()
        is_text = isinstance(join, str)
        joins.append(json.loads(join) if is_text else msgpack.decode(join))
        for message in *first_messages, refusal:
            socket.send(json.dumps(message) if is_text else msgpack.encode(message))
        with suppress(websockets.ConnectionClosed):
            socket.recv()

    with websockets.sync.server.serve(handle, "127.0.0.1", 0) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.socket.getsockname()[1]}", joins


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_keeps_a_secret_and_tells_of_sitting_out(
    language, tmp_path, secrets_folder, monkeypatch
):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    counted = {"type": "game_over", "id": "game", "rank": 2}
    sat_out = counted | {"sitting_out": True}
    with refusing_server([counted, sat_out, sat_out, counted, sat_out]) as (address, joins):
        run("new", language, ".", "--server", address, cwd=tmp_path)
        project = Project(tmp_path)

        def play(arguments):
            with project.running(project.given(arguments)) as bot:
                assert bot.wait() != 0
            return joins.pop().get("secret"), project.log.read_text()

        secret, output = play(address)
        assert not secret
        assert "Anyone may use this name" in output
        assert re.findall("Game over|sits out", output) == [
            *("Game over", "Game over", "sits out"),
            *("Game over", "Game over", "Game over", "sits out"),
        ]
        assert play("ana s3cret")[0] == "s3cret"
        assert not secrets_folder.exists()

        path = secret_path(AWKWARD_NAME)
        secret, output = play(shlex.quote(AWKWARD_NAME))
        assert re.fullmatch("[0-9a-f]{12}", secret)
        assert path.read_text() == f"{secret}\n"
        assert path.stat().st_mode & 0o777 == 0o600
        assert f"is kept in {path}\n" in output
        assert f"save that secret in {path}\n" in output
        assert secret not in output

        secret_path("ana").write_text("copied by hand\r\n")
        assert play("ana")[0] == "copied by hand"

        monkeypatch.setenv("SNAKEHALL_SECRETS_DIR", str(path / "it's no folder"))
        secret, output = play("ana")
        assert not secret
        assert f"Cannot keep a secret in {secret_path('ana')}" in output


@pytest.mark.needs("npm")
def test_npm_start_says_what_is_wrong_when_offline(tmp_path):
    run("new", "javascript", ".", cwd=tmp_path)
    offline = {
        "npm_config_registry": f"http://127.0.0.1:{free_port()}",
        "npm_config_cache": str(tmp_path / "cache"),
    }
    result = subprocess.run(
        ["npm", "start"], cwd=tmp_path, env=os.environ | offline, capture_output=True, text=True
    )
    assert "needs the internet" in result.stdout and "could not be installed" in result.stderr


def test_python_lasts_through_a_breakpoint_with_no_library(serve, tmp_path):
    server = serve("[game]\ntick_ms = 5", server="keepalive_s = 0.2")
    run("new", "python", ".", "--server", server.address, cwd=tmp_path)
    bot = tmp_path / "bot.py"
    pause = "    print('awake', __import__('time').sleep(1.5), flush=True)\n"
    bot.write_text(bot.read_text().replace("    moves = safe", pause + "    moves = safe"))
    with running(sys.executable, "-S", bot, stdout=subprocess.PIPE, text=True) as process:
        assert [process.stdout.readline().split()[0] for _ in range(4)] == [
            "Anyone",
            "Playing",
            "awake",
            "awake",
        ]
