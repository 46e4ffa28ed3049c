"""Every starter is generated, built and run by the commands in its README."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import pytest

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
    "python": ('    x, y = me["body"]', '    __import__("time").sleep(0.15)\n'),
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


@pytest.mark.parametrize(
    "language",
    [
        pytest.param(
            name,
            marks=pytest.mark.needs(s.command.split()[0]),
        )
        for name, s in STARTERS.items()
    ],
)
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
        project.says("You died: ")
        answered = wait_for(
            lambda: len(t := re.findall(r"sent Turn.*tick=(\d+)", server.output)) > 8 and t, 60
        )
    assert int(answered[8]) - int(answered[0]) > 16


def test_python_shows_the_learners_own_error(serve, tmp_path):
    run("new", "python", ".", "--server", serve().address, cwd=tmp_path)
    bot = tmp_path / "bot.py"
    bot.write_text(
        bot.read_text().replace("    x, y = me", "    open('missing.txt')\n    x, y = me")
    )
    result = subprocess.run([sys.executable, bot], capture_output=True, text=True)
    assert "FileNotFoundError" in result.stderr and "Cannot reach" not in result.stderr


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
    bot.write_text(bot.read_text().replace("    x, y = me", pause + "    x, y = me"))
    with running(sys.executable, "-S", bot, stdout=subprocess.PIPE, text=True) as process:
        assert [process.stdout.readline().split()[0] for _ in range(3)] == [
            "Playing",
            "awake",
            "awake",
        ]
