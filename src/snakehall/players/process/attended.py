"""A brain that someone is working on: it reloads, explains itself and can be debugged."""

import os
from contextlib import ExitStack, suppress
from threading import Event
from typing import TYPE_CHECKING

from ...brains.directions import Direction
from ...match.player import Moment, Player
from ...mistakes import MistakeError
from ..console import Console
from ..replies import Debugging, Reply, Stuck, decode_attended
from .channel import Tag
from .parent import BrainProcess

if TYPE_CHECKING:
    from ..python_file import PythonFile

_POLL_S = 0.1


class AbandonedError(Exception):
    """Nobody wants the brain's answer any longer."""


class AttendedBrain(Player):
    """Whatever the file does, the snake goes straight on and the game carries on."""

    def __init__(
        self,
        brain: "PythonFile",
        console: Console,
        seed: int | None,
        after_a_fault: str = "The snake goes straight on.",
    ) -> None:
        super().__init__(on_fault=console.complain)
        self._after_a_fault = after_a_fault
        self._abandoned = Event()
        self._brain = brain
        self._path = brain.path.absolute()
        self._console = console
        self._seed = seed
        self._versions = {str(self._path): _version_of(str(self._path))}
        self._process: BrainProcess | None = None

    def start(self) -> bool:
        """Raise MistakeError if the file will not load, since its author is there to mend it."""
        self._process = self._load()
        return True

    def ask(self, moment: Moment) -> None:
        if self._was_saved() or self._process is None:
            self._reload()
        self._allowed_ms = moment.game.tick_ms
        if self._process:
            with suppress(OSError):  # `answer` finds out
                self._process.ask(moment)

    def answer(self) -> Direction | None:
        if self._process is None:
            return None
        try:
            reply = self._await_reply(self._process, loading=False)
        except MistakeError as error:
            self.close()
            self._fault(str(error))
            return None
        if reply is None:
            return None
        if reply.fault:
            self._fault(f"{reply.fault.text}\n{self._after_a_fault}")
        else:
            self.conduct.note_answer(reply.move)
            self._note_time(reply.took_ms)
        return reply.move

    def close(self) -> None:
        if self._process:
            self._process.close()
        self._process = None

    def abandon(self) -> None:
        """Make any wait for the brain raise AbandonedError. Another thread may call this."""
        self._abandoned.set()

    def _note_time(self, took_ms: float) -> None:
        self.conduct.note_time(took_ms)
        if 0 < self._allowed_ms < took_ms:
            times = f"it took {took_ms:.0f} ms, and a tick is {self._allowed_ms} ms"
            self._fault(f"move() is too slow: {times}.")

    def _load(self) -> BrainProcess:
        setup = self._brain.setup()._replace(
            seed=self._seed, captured=self._console.captures, attended=True
        )
        process = BrainProcess.start(setup, stdout=self._console.stdout)
        try:
            reply = self._await_reply(process, loading=True)
            if reply is None:
                raise MistakeError(f"{self._path.name} was saved again before it had loaded.")
            if reply.fault:
                raise MistakeError(reply.fault.text)
        except BaseException:
            process.close()
            raise
        return process

    def _reload(self) -> bool:
        """Try the files as they are now, and tell whether they have taken the old ones' place."""
        self._versions = {file: _version_of(file) for file in self._versions}
        try:
            process = self._load()
        except MistakeError as error:
            plays_on = "\nThe previous version plays on." if self._process else ""
            self._fault(f"{error}{plays_on}")
            return False
        if self._process:
            self._console.show(f"Reloaded {self._path.name}.")
        self.close()
        self._process = process
        return True

    def _await_reply(self, process: BrainProcess, loading: bool) -> Reply | None:
        """Return None if a newer version has taken its place meanwhile."""
        with ExitStack() as lent_terminal:
            debugging = False
            while not self._abandoned.is_set():
                match self._receive(process):
                    case Reply() as reply:
                        self._note(reply)
                        return reply
                    case Stuck(where):
                        what = "It has not loaded yet" if loading else "move() has not returned"
                        advice = "Is that an endless loop? Fix it and save."
                        self._console.show(f"{what}:\n{where}{advice}")
                    case Debugging():
                        if not debugging:
                            lent_terminal.enter_context(self._console.lend_terminal())
                        debugging = True
                        process.channel.send(Tag.RESUME)
                    case None if self._was_saved() and not debugging:
                        if loading or self._reload():
                            return None
        raise AbandonedError

    def _receive(self, process: BrainProcess) -> Reply | Stuck | Debugging | None:
        try:
            data = process.receive(_POLL_S)
            message: Reply | Stuck | Debugging | None = decode_attended(data) if data else None
        except (EOFError, OSError, ValueError, RecursionError):
            raise MistakeError(f"The process of {self._path.name} has died.") from None
        return message

    def _note(self, reply: Reply) -> None:
        if reply.fault and reply.fault.kind == "quit":
            raise KeyboardInterrupt
        if reply.output:
            self.conduct.note_output(reply.output)
            self._console.show(reply.output)
        for file in reply.files:
            self._versions.setdefault(file, _version_of(file))

    def _was_saved(self) -> bool:
        return any(_version_of(file) not in (None, known) for file, known in self._versions.items())


def _version_of(file: str) -> tuple[int, int] | None:
    try:
        status = os.stat(file)
    except OSError:
        return None  # some editors remove a file for a moment when they save it
    return status.st_mtime_ns, status.st_size
