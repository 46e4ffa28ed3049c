"""The browser's modules that have no DOM in them, driven by Node's test runner."""

import subprocess
from pathlib import Path

import pytest

from tests.processes import environment

CONFIG = "[rooms.monday]\ncontest = true\n[rooms.royale]\ncontest = true"


@pytest.mark.needs("node")
@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parent.glob("*.test.js")), ids=lambda p: p.name
)
def test_a_module(serve, path):
    env = environment(SNAKEHALL_URL=serve(CONFIG).url)
    ran = subprocess.run(["node", path], env=env, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
