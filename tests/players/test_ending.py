"""Ending what a brain has started."""

import sys

import psutil
import pytest

from snakehall.players.process.system import kill_with_children
from tests.processes import running, wait_for

# One process keeps starting others, which do not end with it.
BREEDS = """
import os, sys, time
if sys.argv[1] == "itself" or not os.fork():
    for _ in range(2000):
        if not os.fork():
            break
        time.sleep(0.002)
    else:
        open("finished", "w")
time.sleep(60)
"""


@pytest.mark.parametrize("breeder", ["itself", "its child"])
def test_a_process_that_is_starting_others_leaves_none_behind(tmp_path, breeder):
    def at_work():
        return [each for each in psutil.process_iter(["cwd"]) if each.info["cwd"] == str(tmp_path)]

    with running(sys.executable, "-S", "-c", BREEDS, breeder, cwd=tmp_path) as first:
        wait_for(lambda: len(at_work()) > 3)
        kill_with_children(first.pid)
        wait_for(lambda: not at_work())
    assert not (tmp_path / "finished").exists()
