"""Every starter is generated, built and run by the command in its README."""

import contextlib
import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from snakehall.starters import STARTERS
from tests.processes import run

pytestmark = pytest.mark.timeout(900)
ENVIRONMENT = {
    **os.environ,
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
}


@pytest.mark.parametrize(
    "language",
    [
        pytest.param(name, marks=pytest.mark.needs(s.command.split()[0]))
        for name, s in STARTERS.items()
    ],
)
async def test_it_says_when_the_server_is_away_and_eats_when_it_is_there(language, serve, tmp_path):
    server = serve("[game]\ntick_ms = 30\nboard_width = 16\nboard_height = 12\nedges = 'kill'")
    assert run("new", language, "my bot", "--server", server.address, cwd=tmp_path).returncode == 0
    options = {"shell": True, "cwd": tmp_path / "my bot", "env": ENVIRONMENT}
    plain, with_arguments = re.findall(
        r"(?m)^    (.*)", (tmp_path / "my bot/README.md").read_text()
    )

    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        nowhere = f"ws://127.0.0.1:{unused.getsockname()[1]}/ws/main"
        command = with_arguments.replace("ADDRESS", nowhere).replace("NAME", "ana")
        away = subprocess.run(command, capture_output=True, text=True, **options)
    assert away.returncode != 0
    assert f"Cannot reach {nowhere}" in away.stderr, away.stdout + away.stderr

    watcher = await server.connect()
    with subprocess.Popen(plain, start_new_session=True, **options) as bot:
        try:
            state = await watcher.expect(
                "state", where=lambda s: s["snakes"] and s["snakes"][0]["score"] >= 3
            )
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(bot.pid, signal.SIGKILL)
    assert state["snakes"][0]["name"].startswith(language)
