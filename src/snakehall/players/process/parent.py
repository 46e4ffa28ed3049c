"""Our end of a brain's process."""

import secrets
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from ...brains.game import Game, unwrap
from ...games.snake.rules import SnakeRules
from ...mistakes import MistakeError
from .channel import Channel, Setup, frame_position, frame_view
from .system import kill_with_children


def start_module(module: str, **options: Any) -> tuple[socket.socket, "subprocess.Popen[bytes]"]:
    """Runs `python -m module WAY_BACK`, and returns our end of its `way_back` socket."""
    command = [sys.executable, "-P", "-u", "-m", f"snakehall.players.process.{module}"]
    if sys.platform == "win32":
        return _start_and_be_called(command, options)
    ours, theirs = socket.socketpair()
    with theirs:
        return ours, subprocess.Popen(
            [*command, str(theirs.fileno())], pass_fds=[theirs.fileno()], **options
        )


def _start_and_be_called(
    command: list[str], options: dict[str, Any]
) -> tuple[socket.socket, "subprocess.Popen[bytes]"]:
    """On Windows, a socket cannot be relied on to be inherited."""
    token = secrets.token_hex(16)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        popen = subprocess.Popen([*command, f"{listener.getsockname()[1]}:{token}"], **options)
        listener.settimeout(1)
        while popen.poll() is None:
            with suppress(OSError):
                caller, _ = listener.accept()
                caller.settimeout(10)
                if caller.recv(len(token)) == token.encode():
                    caller.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    return caller, popen
    raise MistakeError(
        f"Python could not be started for a brain: it ended with {popen.returncode}."
    )


def own_modules(brain: Path) -> tuple[str, ...]:
    """Those beside it that win over ours. Someone else's brain is no module of its."""
    found = []
    for path in brain.parent.iterdir():
        if path.stem in sys.stdlib_module_names or path.stem == "snakehall":
            source = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
            with suppress(OSError):
                if b"def move(" not in source.read_bytes():
                    found.append(path.stem)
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
        connection, popen = start_module("child", **options)
        process = cls(connection, popen.pid, setup, poll_s)
        process._popen = popen
        return process

    def ask(self, game: Game) -> None:
        position, name = unwrap(game)
        data = position.shared(frame_position)
        if position.rules is not self._rules or name != self._name:
            self._rules, self._name = position.rules, name
            data = frame_view(position.rules, name) + data
        self.channel.socket.sendall(data)

    def close(self) -> None:
        self.channel.socket.close()
        if self._popen:
            kill_with_children(self.pid)
            self._popen.wait()
