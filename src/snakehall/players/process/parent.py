"""Our end of a brain's process."""

import marshal
import os
import secrets
import select
import socket
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self

from ...brains.game import unwrap
from ...games.snake.rules import SnakeRules
from ...match.player import Moment
from ...mistakes import MistakeError
from ..packing import pack_position, pack_viewpoint
from ..replies import MOST_REPLY_BYTES
from ..runner import Setup
from .channel import Channel, Tag, frame
from .system import kill_with_children

# With a fixed hash seed, a set of strings iterates in the same order in every run.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8"}
_SENDING_S = 10  # for a position too large for the socket's buffer


class BrainProcess:
    def __init__(self, connection: socket.socket, pid: int, setup: Setup) -> None:
        self.pid = pid
        self.channel = Channel(connection, MOST_REPLY_BYTES)
        self._popen: subprocess.Popen[bytes] | None = None
        self._viewpoint: tuple[SnakeRules, str | None, int] | None = None
        self.channel.send(Tag.SETUP, marshal.dumps(tuple(setup)))
        # With a timeout instead, Python would make three system calls for each message.
        connection.setblocking(False)
        self._wait_until_readable = _make_waiter(connection)

    @classmethod
    def start(cls, setup: Setup, **options: Any) -> Self:
        """Start a new Python for the brain. The options are those of `start_module`."""
        connection, popen = start_module("serving", **options)
        process = cls(connection, popen.pid, setup)
        process._popen = popen
        return process

    def ask(self, moment: Moment) -> None:
        position, name = unwrap(moment.game)
        viewpoint = position.rules, name, position.tick - moment.turn
        data = frame(Tag.POSITION, position.shared(pack_position))
        if viewpoint != self._viewpoint:
            self._viewpoint = viewpoint
            data = frame(Tag.VIEWPOINT, pack_viewpoint(*viewpoint)) + data
        sent = self.channel.socket.send(data)
        if sent < len(data):
            self.channel.socket.settimeout(_SENDING_S)
            self.channel.socket.sendall(data[sent:])
            self.channel.socket.setblocking(False)

    def receive(self, patience_s: float) -> bytes | None:
        """Return the brain's next message, or None if none comes in time.

        Raise EOFError or OSError if it has died, and ValueError if it sends what is no message.
        """
        if not self.channel.messages:
            self._wait_until_readable(patience_s)
        try:
            tag, payload = self.channel.receive()
        except BlockingIOError:
            return None
        if tag != Tag.FROM_BRAIN:
            raise ValueError(f"a message with the tag {tag}")
        return payload

    def close(self) -> None:
        self.channel.socket.close()
        if self._popen:
            kill_with_children(self.pid)
            self._popen.wait()


def _make_waiter(connection: socket.socket) -> Callable[[float], object]:
    """Return a function that waits so many seconds, or until there is something to read."""
    if sys.platform == "win32":
        return lambda seconds: select.select([connection], [], [], seconds)
    poll = select.poll()  # `select` cannot take a descriptor above 1023 here
    poll.register(connection, select.POLLIN)
    return lambda seconds: poll.poll(seconds * 1000)


def start_module(
    module: str, environment: dict[str, str] | None = None, **options: Any
) -> tuple[socket.socket, "subprocess.Popen[bytes]"]:
    """Run a module of this package in a new Python, and return our end of a socket to it."""
    command = [sys.executable, "-P", "-u", "-m", f"{__package__}.{module}"]
    options["env"] = {**os.environ, **_ENVIRONMENT, **(environment or {})}
    if sys.platform == "win32":
        return _start_and_be_called(command, options)
    ours, theirs = socket.socketpair()
    with theirs:
        descriptor = theirs.fileno()
        return ours, subprocess.Popen([*command, str(descriptor)], pass_fds=[descriptor], **options)


def _start_and_be_called(
    command: list[str], options: dict[str, Any]
) -> tuple[socket.socket, "subprocess.Popen[bytes]"]:
    """Let the child connect to us, since on Windows it cannot be relied on to inherit a socket."""
    token = secrets.token_hex(16)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        popen = subprocess.Popen([*command, f"{port}:{token}"], **options)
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
