"""Fresh processes for a tournament's brains, none of which outlives its match."""

import marshal
import os
import socket
import subprocess
import sys
import warnings
from pathlib import Path
from typing import Any

from ..runner import Setup
from .parent import BrainProcess, find_own_modules, start_module

_OPTIONS: dict[str, Any] = {
    "stdin": subprocess.DEVNULL,
    "stdout": subprocess.DEVNULL,
    "stderr": subprocess.DEVNULL,
    "environment": {
        # numpy keeps to one core.
        "OPENBLAS_NUM_THREADS": "1",
        "OMP_NUM_THREADS": "1",
        "PYTHONWARNINGS": "ignore::SyntaxWarning",  # only its first match would print these
    },
}


def _read_setup(path: str) -> Setup:
    try:
        own_modules = find_own_modules(Path(path))
        return Setup(path, own_modules, source=Path(path).read_bytes())
    except OSError:
        return Setup(path)  # its process will say what is wrong


class Launcher:
    def __init__(self) -> None:
        # A brain is read once, so that saving its file does not change it halfway through.
        self._setups: dict[str, Setup] = {}
        self._started: list[BrainProcess] = []
        self._fork_server: socket.socket | None = None

    def start(self, path: str, seed: int) -> BrainProcess:
        if path not in self._setups:
            self._setups[path] = _read_setup(os.path.abspath(path))
        setup = self._setups[path]._replace(seed=seed)
        if sys.platform == "win32":
            process = BrainProcess.start(setup, **_OPTIONS)
        else:
            ours, theirs = socket.socketpair()
            with theirs:
                pid = self._ask_fork_server([theirs.fileno()])
            process = BrainProcess(ours, pid, setup)
        self._started.append(process)
        return process

    def note_loaded(self, path: str) -> None:
        """Compile a brain for its later matches. Its own process has shown that this is safe."""
        setup = self._setups[path]
        if setup.source is not None:
            with warnings.catch_warnings(action="ignore"):
                code = compile(setup.source, setup.path, "exec")
            self._setups[path] = setup._replace(source=None, code=marshal.dumps(code))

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
