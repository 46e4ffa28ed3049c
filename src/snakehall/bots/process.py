"""Our end of a brain's process."""

import dataclasses
import socket
import subprocess
import sys
from typing import Any, Self

from ..brains.game import Game, unwrap
from ..games.snake.rules import SnakeRules
from .channel import Channel, Setup, pack_position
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


class BrainProcess:
    def __init__(self, connection: socket.socket, pid: int, setup: Setup, poll_s: float) -> None:
        self.pid = pid
        self.channel = Channel(connection)
        self._rules: SnakeRules | None = None
        self._popen: subprocess.Popen[bytes] | None = None
        connection.settimeout(poll_s)
        self.channel.send(*setup)

    @classmethod
    def start(cls, setup: Setup, poll_s: float, **options: Any) -> Self:
        connection, popen = start_module("host", **options)
        process = cls(connection, popen.pid, setup, poll_s)
        process._popen = popen
        return process

    def ask(self, game: Game) -> None:
        position, name = unwrap(game)
        rules = None
        if position.rules is not self._rules:
            self._rules = position.rules
            rules = {
                field.name: getattr(self._rules, field.name)
                for field in dataclasses.fields(SnakeRules)
            }
        self.channel.send(name, rules, pack_position(position))

    def close(self) -> None:
        self.channel.socket.close()
        if self._popen:
            kill_with_children(self.pid)
            self._popen.wait()
