"""Jobs for workers. Each worker imports this, so it imports little."""

import os
import time

from snakehall.mistakes import MistakeError


def wait_for_file(path, megabytes=0):
    """Note this process in `path`.pids, and hold some memory until `path` is there."""
    held = b"x" * (megabytes << 20) if not path.exists() else b""
    with path.with_suffix(".pids").open("a") as pids:
        print(os.getpid(), file=pids)
    while not path.exists():
        time.sleep(0.01)
    return len(held)


def is_not_ready():
    return False


def fail_to_prepare():
    raise MistakeError("There is no room on the disk.")
