"""Ending what a brain has started."""

import sys

import psutil

from snakehall.players.process.system import kill_descendants
from tests.processes import running, wait_for

# The first process only waits. Its child starts others, which do not end with it, for a while.
BREEDS = """
import os, time
if not os.fork():
    for _ in range(300):
        if not os.fork():
            break
        time.sleep(0.001)
time.sleep(60)
"""


def test_a_process_that_is_starting_others_leaves_none_behind(tmp_path):
    def at_work():
        return [each for each in psutil.process_iter(["cwd"]) if each.info["cwd"] == str(tmp_path)]

    with running(sys.executable, "-S", "-c", BREEDS, cwd=tmp_path) as first:
        wait_for(lambda: len(at_work()) > 3)
        kill_descendants(first.pid)
        wait_for(lambda: len(at_work()) == 1)
