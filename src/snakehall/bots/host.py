"""The process that one brain file runs in: `python -m snakehall.bots.host SOCKET`.

It runs as `python brain.py` would from its own folder. It sends ("reply", ...) for its setup and
for each position; before one, it may send ("stuck", where) and ("debugging",).
"""

import io
import os
import random
import signal
import socket
import sys
import threading
import time
import traceback
from contextlib import suppress
from typing import Any

from ..brains.directions import heading_of
from ..brains.game import Game
from ..brains.running import BrainError, LoadedBrain
from ..games.snake.rules import SnakeRules
from .channel import Channel, Setup, unpack_position

_OURS = os.path.dirname(os.path.dirname(__file__))
STUCK_S = 2.0
KEPT_OUTPUT = 4000  # characters, for each reply


class _Tail(io.TextIOBase):
    """Keeps the end of what is printed."""

    encoding = "utf-8"
    text = ""

    def write(self, text: str) -> int:
        self.text = (self.text + text[-KEPT_OUTPUT:])[-KEPT_OUTPUT:]
        return len(text)


class OutOfTime(BaseException):
    """Not an Exception, so that a brain's own `except Exception` lets it through."""

    __module__ = "builtins"  # a traceback then gives just its name


def _stop_here(*_: object) -> None:
    raise OutOfTime("it was stopped here")


class Host:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._setup = Setup(*channel.receive())
        self._folder = os.path.dirname(self._setup.path)
        self._tail = _Tail()
        self._known_modules = set(sys.modules)
        self._called_at: float | None = None
        self._sending = threading.Lock()

    def serve(self) -> None:
        self._prepare()
        brain = self._reply_with(self._load)
        while True:
            name, new_rules, packed = self._channel.receive()
            if new_rules:
                rules = SnakeRules(**new_rules)
            self._reply_with(brain, Game(unpack_position(rules, *packed), name))

    def _prepare(self) -> None:
        random.seed(self._setup.seed)
        sys.dont_write_bytecode = True  # a file saved twice in a second would be taken for the same
        sys.argv, sys.breakpointhook = [self._setup.path], self._debug
        if self._setup.attended:
            threading.Thread(target=self._watch_over, daemon=True).start()
        elif sys.platform != "win32":
            signal.signal(signal.SIGUSR1, _stop_here)

    def _load(self) -> LoadedBrain:
        try:
            os.chdir(self._folder)
            sys.path.insert(0, self._folder)
            self._step_aside()
            with open(self._setup.path, "rb") as file:
                return LoadedBrain(self._setup.path, file.read())
        except OSError as error:
            raise BrainError(f"{self._setup.path}: {error.strerror}.") from None

    def _step_aside(self) -> None:
        """Forgets each module of ours that the brain has its own of. Another brain is no module."""
        own = {
            name.removesuffix(".py")
            for name in os.listdir()
            if name.removesuffix(".py") in sys.modules
        }
        for name in own - {"__main__", *sys.builtin_module_names}:
            with (
                suppress(OSError),
                open(f"{name}/__init__.py" if os.path.isdir(name) else f"{name}.py", "rb") as file,
            ):
                if b"def move(" not in file.read():
                    for loaded in [m for m in sys.modules if m.partition(".")[0] == name]:
                        del sys.modules[loaded]
        self._known_modules = set(sys.modules)

    def _reply_with(self, call: Any, *arguments: object) -> Any:
        if self._setup.captured:
            sys.stdout = sys.stderr = self._tail
        answer, problem, files = None, None, []
        began, self._called_at = time.process_time(), time.monotonic()
        try:
            answer = call(*arguments)
        except BrainError as error:
            problem, files = str(error), [file for file, _ in error.places]
        ended, self._called_at = time.process_time(), None
        if len(sys.modules) != len(self._known_modules):
            files += self._new_files()
        heading = int(heading_of(answer)) if isinstance(answer, str) else None
        output, self._tail.text = self._tail.text, ""
        with self._sending:
            self._channel.send("reply", heading, problem, output, ended - began, ended, files)
        return answer

    def _new_files(self) -> list[str]:
        new, self._known_modules = sys.modules.keys() - self._known_modules, set(sys.modules)
        files = (getattr(sys.modules[name], "__file__", None) or "" for name in new)
        return [f for f in files if f.startswith(self._folder) and not f.startswith(sys.prefix)]

    def _debug(self) -> None:
        if not (self._setup.attended and sys.stdin and sys.stdin.isatty()):
            return
        import pdb

        self._called_at = None
        with self._sending:
            self._channel.send("debugging")
        self._channel.receive()  # the terminal is ours now
        sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
        pdb.Pdb().set_trace(sys._getframe(1))

    def _watch_over(self) -> None:
        """Says where a call is stuck, and ends this process if ours has ended meanwhile."""
        reported, parent, main = None, os.getppid(), threading.main_thread().ident or 0
        while os.getppid() == parent:
            time.sleep(STUCK_S / 4)
            if (at := self._called_at) and at != reported and time.monotonic() - at > STUCK_S:
                reported, stack = at, traceback.extract_stack(sys._current_frames()[main])
                if all(os.path.basename(frame.filename) != "pdb.py" for frame in stack):
                    own = [
                        f
                        for f in stack
                        if f.filename.startswith(self._folder) and not f.filename.startswith(_OURS)
                    ]
                    with self._sending:
                        self._channel.send("stuck", "".join(traceback.format_list(own[-1:])))
        os._exit(1)


def serve(connection: socket.socket) -> None:
    with suppress(EOFError, OSError):
        Host(Channel(connection)).serve()


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the command, which then ends us
    serve(socket.socket(fileno=int(sys.argv[1])))
