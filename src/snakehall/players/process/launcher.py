"""Fresh processes for a tournament's brains, none of which outlives its game."""

import marshal
import os
import socket
import subprocess
import sys
import warnings
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from .channel import Setup
from .parent import BrainProcess, own_modules, start_module

POLL_S = 0.05
# Sets iterate in the same order in every run, and numpy keeps to one core.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


@cache
def _setup_of(path: str) -> Setup:
    """What is done here is done once, and not in every game."""
    own: tuple[str, ...] = ()
    code = None
    with (
        suppress(OSError, SyntaxError, ValueError, RecursionError),
        warnings.catch_warnings(action="ignore"),
    ):
        own = own_modules(Path(path))
        code = marshal.dumps(compile(Path(path).read_bytes(), path, "exec"))
    return Setup(path, own, captured=True, attended=False, code=code)


class Launcher:
    def __init__(self) -> None:
        nowhere = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        self._options: dict[str, Any] = {**nowhere, "env": {**os.environ, **_ENVIRONMENT}}
        self._started: list[BrainProcess] = []
        self._fork_server: socket.socket | None = None

    def start(self, path: str, seed: int) -> BrainProcess:
        setup = _setup_of(os.path.abspath(path))._replace(seed=seed)
        if sys.platform == "win32":
            self._started.append(BrainProcess.start(setup, POLL_S, **self._options))
        else:
            ours, theirs = socket.socketpair()
            with theirs:
                self._started.append(
                    BrainProcess(ours, self._request([theirs.fileno()]), setup, POLL_S)
                )
        return self._started[-1]

    def end_all(self) -> None:
        if self._started and self._fork_server:
            self._request([])
        while self._started:
            self._started.pop().close()

    def _request(self, descriptors: list[int]) -> int:
        if not self._fork_server:
            # In a session of its own, it outlives a signal to our whole group, and tidies up.
            self._fork_server, self._popen = start_module(
                "fork_server", start_new_session=True, **self._options
            )
        if descriptors:
            socket.send_fds(self._fork_server, [b"!"], descriptors)
        else:
            self._fork_server.send(b"!")
        return int.from_bytes(self._fork_server.recv(4, socket.MSG_WAITALL))
