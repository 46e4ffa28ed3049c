"""Our end of a brain's process."""

import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from ..brains.game import Game, unwrap
from ..games.snake.rules import SnakeRules
from .channel import Channel, Setup, frame_position, frame_view
from .oversight import kill_with_children


def start_module(module: str, **options: Any) -> tuple[socket.socket, "subprocess.Popen[bytes]"]:
    """Runs `python -m module SOCKET`, and returns the other end of that socket."""
    ours, theirs = socket.socketpair()
    with theirs:
        if sys.platform == "win32":
            theirs.set_inheritable(True)
            options["startupinfo"] = subprocess.STARTUPINFO(
                lpAttributeList={"handle_list": [theirs.fileno()]}
            )
        else:
            options["pass_fds"] = [theirs.fileno()]
        command = [
            sys.executable,
            "-P",
            "-u",
            "-m",
            f"snakehall.bots.{module}",
            str(theirs.fileno()),
        ]
        return ours, subprocess.Popen(command, **options)


def own_modules(brain: Path) -> tuple[str, ...]:
    """Those beside it that win over ours. Someone else's brain is no module of its."""
    found = []
    for path in brain.parent.iterdir():
        if path.stem in sys.stdlib_module_names or path.stem == "snakehall":
            source = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
            with suppress(OSError):
                found += [path.stem] * (b"def move(" not in source.read_bytes())
    return tuple(found)


class BrainProcess:
    def __init__(self, connection: socket.socket, pid: int, setup: Setup, poll_s: float) -> None:
        self.pid = pid
        self.channel = Channel(connection)
        self._rules: SnakeRules | None = None
        self._popen: subprocess.Popen[bytes] | None = None
        self._name: str | None = None
        self.channel.wait_at_most(poll_s)
        self.channel.send(*setup)

    @classmethod
    def start(cls, setup: Setup, poll_s: float, **options: Any) -> Self:
        connection, popen = start_module("host", **options)
        process = cls(connection, popen.pid, setup, poll_s)
        process._popen = popen
        return process

    def ask(self, game: Game) -> None:
        position, name = unwrap(game)
        data = frame_position(position)
        if position.rules is not self._rules or name != self._name:
            self._rules, self._name = position.rules, name
            data = frame_view(position.rules, name) + data
        self.channel.socket.sendall(data)

    def close(self) -> None:
        self.channel.socket.close()
        if self._popen:
            kill_with_children(self.pid)
            self._popen.wait()
