"""The process that one brain file runs in: `python -m snakehall.players.process.child WAY_BACK`.

It runs as `python brain.py` would from its own folder. It sends ("reply", ...) for its setup and
for each position. A tournament forks one for every game, and pays for each page that it touches.
"""

import marshal
import os
import random
import signal
import socket
import sys
import time
from contextlib import suppress
from typing import Any

from ...brains.directions import DIRECTIONS
from ...brains.loading import BrainError, LoadedBrain, Tail
from .channel import Channel, Setup, games_from, way_back

KEPT_OUTPUT = 4000  # characters, for each reply


class OutOfTime(BaseException):
    """Not an Exception, so that a brain's own `except Exception` lets it through."""

    __module__ = "builtins"  # a traceback then gives just its name


def _stop_here(*_: object) -> None:
    raise OutOfTime("it was stopped here")


class Host:
    def __init__(self, channel: Channel, setup: Setup) -> None:
        self._channel, self._setup = channel, setup
        self._folder = os.path.dirname(setup.path)
        self._tail = Tail(KEPT_OUTPUT)

    def serve(self) -> None:
        self._prepare()
        brain = self.reply_with(self._load)
        for game in games_from(self._channel):
            self.reply_with(brain, game)

    def _prepare(self) -> None:
        sys.breakpointhook = lambda *_, **__: None
        if sys.platform != "win32":
            signal.signal(signal.SIGUSR1, _stop_here)

    def _load(self) -> LoadedBrain:
        setup = self._setup
        random.seed(setup.seed)
        sys.dont_write_bytecode = True  # a file saved twice in a second would be taken for the same
        sys.argv = [setup.path]
        sys.path.insert(0, self._folder)
        for own in set(setup.own_modules).difference(sys.builtin_module_names):
            for name in [name for name in sys.modules if name.partition(".")[0] == own]:
                del sys.modules[name]
        try:
            os.chdir(self._folder)
            if setup.code:
                return LoadedBrain(setup.path, marshal.loads(setup.code))
            with open(setup.path, "rb") as file:
                return LoadedBrain(setup.path, file.read())
        except OSError as error:
            raise BrainError(f"{setup.path}: {error.strerror}.") from None

    def reply_with(self, call: Any, *arguments: object) -> Any:
        if self._setup.captured:
            sys.stdout = sys.stderr = self._tail
        answer, problem, files = None, None, []
        began = time.process_time()
        try:
            answer = call(*arguments)
        except BrainError as error:
            problem, files = str(error), [file for file, _ in error.places]
        ended = time.process_time()
        heading = DIRECTIONS.index(answer) if isinstance(answer, str) else None
        output, self._tail.text = self._tail.text, ""
        self._reply(heading, problem, output, ended - began, ended, files=files)
        return answer

    def _reply(self, *values: object, files: list[str]) -> None:
        self._channel.send("reply", *values, files)


def serve(connection: socket.socket) -> None:
    with suppress(EOFError, OSError):
        channel = Channel(connection)
        setup = Setup(*channel.receive() or ())
        if setup.attended:
            from .attended_child import AttendedHost

            AttendedHost(channel, setup).serve()
        else:
            Host(channel, setup).serve()


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the command, which then ends us
    serve(way_back(sys.argv[1]))
