"""A brain file that someone is working on: it reloads, explains itself and can be debugged."""

import math
import os
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from ...brains.directions import DIRECTIONS, Direction
from ...match.player import Moment, Player
from ...mistakes import MistakeError
from ..console import Console
from .channel import Reply, Setup
from .parent import BrainProcess, own_modules

_POLL_S = 0.1


class AttendedBrain(Player):
    """Whatever the file does, the snake goes straight on and the game carries on."""

    def __init__(self, path: str, console: Console, seed: int | None) -> None:
        super().__init__(console.complain)
        self._path, self._console = Path(path).absolute(), console
        self._seed = seed
        self._versions = {str(self._path): _version(str(self._path))}
        self._process: BrainProcess | None = None

    def start(self) -> bool:
        """Raises MistakeError if it will not load."""
        self._process = self._load()
        return True

    def ask(self, moment: Moment) -> None:
        if self._was_saved() or not self._process:
            self._reload()
        self._game, self._asked_at = moment.game, time.monotonic()
        if self._process:
            with suppress(OSError):  # `answer` finds out
                self._process.ask(moment.game)

    def answer(self) -> Direction | None:
        process = self._process
        try:
            reply = process and self._await_reply(process, reloads=True)
        except MistakeError as error:
            self.close()
            self._console.complain(str(error))
            return None
        if not reply:
            return None
        took_ms, allowed_ms = (time.monotonic() - self._asked_at) * 1000, self._game.tick_ms
        if reply.problem:
            self._console.complain(f"{reply.problem}\nThe snake goes straight on.")
        elif 0 < allowed_ms < took_ms:
            self._console.complain(
                f"move() is too slow: it took {took_ms:.0f} ms, and a tick is {allowed_ms} ms."
            )
        return None if reply.heading is None else DIRECTIONS[reply.heading]

    def close(self) -> None:
        if self._process:
            self._process.close()
        self._process = None

    def _load(self) -> BrainProcess:
        environment = {**os.environ, "PYTHONIOENCODING": "utf-8"}
        setup = Setup(str(self._path), own_modules(self._path), self._seed, self._console.captures)
        process = BrainProcess.start(setup, _POLL_S, stdout=self._console.stdout, env=environment)
        try:
            if (reply := self._await_reply(process, reloads=False)) is None:
                raise MistakeError(f"{self._path.name} was saved again before it had loaded.")
            if reply.problem:
                raise MistakeError(reply.problem)
        except BaseException:
            process.close()
            raise
        return process

    def _reload(self) -> bool:
        self._versions = {file: _version(file) for file in self._versions}
        try:
            process = self._load()
        except MistakeError as error:
            plays_on = "\nThe previous version plays on." if self._process else ""
            self._console.complain(f"{error}{plays_on}")
            return False
        if self._process:
            self._console.show(f"Reloaded {self._path.name}.")
        self.close()
        self._process = process
        return True

    def _await_reply(self, process: BrainProcess, reloads: bool) -> Reply | None:
        """None if a newer version has taken its place meanwhile."""
        with ExitStack() as lent:
            debugging = False
            while True:
                try:
                    message = process.channel.receive()
                except (EOFError, OSError):
                    raise MistakeError(f"The process of {self._path.name} has died.") from None
                if not message:
                    if not debugging and self._was_saved() and (not reloads or self._reload()):
                        return None
                    continue
                kind, *values = message
                if kind == "stuck":
                    what = "move() has not returned" if reloads else "It has not loaded yet"
                    self._console.show(
                        f"{what}:\n{values[0]}Is that an endless loop? Fix it and save."
                    )
                elif kind == "debugging":
                    if not debugging:
                        lent.enter_context(self._console.lend_terminal())
                    debugging, self._asked_at = True, math.inf
                    process.channel.send()
                else:
                    return self._note(Reply(*values))

    def _note(self, reply: Reply) -> Reply:
        if reply.problem and reply.problem.endswith("BdbQuit"):
            raise KeyboardInterrupt
        if reply.output:
            self._console.show(reply.output)
        self._versions = {file: _version(file) for file in reply.files} | self._versions
        return reply

    def _was_saved(self) -> bool:
        return any(_version(file) not in (None, known) for file, known in self._versions.items())


def _version(file: str) -> tuple[int, int] | None:
    try:
        status = os.stat(file)
    except OSError:
        return None  # some editors remove a file for a moment when they save it
    return status.st_mtime_ns, status.st_size
