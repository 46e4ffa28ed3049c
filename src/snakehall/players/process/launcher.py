"""Fresh processes for a tournament's brains, none of which outlives its match."""

import os
import socket
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import Any

from ..runner import Setup
from .parent import BrainProcess, find_own_modules, start_module

_OPTIONS: dict[str, Any] = {
    "stdin": subprocess.DEVNULL,
    "stdout": subprocess.DEVNULL,
    "stderr": subprocess.DEVNULL,
    "environment": {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"},  # one core for numpy
}


@cache
def _own_modules(path: str) -> tuple[str, ...]:
    try:
        return find_own_modules(Path(path))
    except OSError:
        return ()  # its process will say what is wrong with the folder


class Launcher:
    def __init__(self) -> None:
        self._started: list[BrainProcess] = []
        self._fork_server: socket.socket | None = None

    def start(self, path: str, seed: int) -> BrainProcess:
        path = os.path.abspath(path)
        setup = Setup(path, _own_modules(path), seed, captured=True)
        if sys.platform == "win32":
            process = BrainProcess.start(setup, **_OPTIONS)
        else:
            ours, theirs = socket.socketpair()
            with theirs:
                pid = self._ask_fork_server([theirs.fileno()])
            process = BrainProcess(ours, pid, setup)
        self._started.append(process)
        return process

    def end_all(self) -> None:
        """End every brain, and every process that they have started."""
        if self._started and self._fork_server:
            self._ask_fork_server([])
        while self._started:
            self._started.pop().close()

    def _ask_fork_server(self, descriptors: list[int]) -> int:
        if self._fork_server is None:
            # In a session of its own, it outlives a signal to our whole group, and tidies up.
            self._fork_server, self._popen = start_module(
                "fork_server", start_new_session=True, **_OPTIONS
            )
        if descriptors:
            socket.send_fds(self._fork_server, [b"!"], descriptors)
        else:
            self._fork_server.send(b"!")
        return int.from_bytes(self._fork_server.recv(4, socket.MSG_WAITALL))
