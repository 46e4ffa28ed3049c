"""Fresh processes for a tournament's brains, none of which outlives its match."""

import marshal
import socket
import subprocess
import sys
import warnings
from functools import cache
from pathlib import Path
from typing import Any

from ...mistakes import MistakeError
from ..runner import Setup
from .parent import BrainProcess, start_module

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


def _with_source(setup: Setup) -> Setup:
    try:
        return setup._replace(source=Path(setup.path).read_bytes())
    except OSError:
        return setup  # its process will say what is wrong


class Launcher:
    def __init__(self) -> None:
        # A brain is read once, so that saving its file does not change it halfway through.
        self._setups: dict[Setup, Setup] = {}
        self._started: list[BrainProcess] = []
        self._fork_server: socket.socket | None = None

    def start(self, brain: Setup, seed: int) -> BrainProcess:
        if brain not in self._setups:
            self._setups[brain] = _with_source(brain)
        setup = self._setups[brain]._replace(seed=seed)
        if sys.platform == "win32":
            process = BrainProcess.start(setup, **_OPTIONS)
        else:
            ours, theirs = socket.socketpair()
            with theirs:
                pid = self._ask_fork_server([theirs.fileno()])
            process = BrainProcess(ours, pid, setup)
        self._started.append(process)
        return process

    def note_loaded(self, brain: Setup) -> None:
        """Compile a brain for its later matches. Its own process has shown that this is safe."""
        setup = self._setups[brain]
        if setup.source is not None:
            with warnings.catch_warnings(action="ignore"):
                code = compile(setup.source, setup.path, "exec")
            self._setups[brain] = setup._replace(source=None, code=marshal.dumps(code))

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
        answer = self._fork_server.recv(4, socket.MSG_WAITALL)
        if not answer:
            raise MistakeError("One of the tournament's own processes was killed.")
        return int.from_bytes(answer)


@cache
def launcher() -> Launcher:
    """Return this process's launcher."""
    return Launcher()
