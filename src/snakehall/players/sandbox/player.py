"""A brain in the sandbox, as a player."""

import marshal
from binascii import b2a_base64
from contextlib import closing, suppress
from typing import TYPE_CHECKING, NamedTuple

from ...brains.game import unwrap
from ...games.snake.position import Position
from ...match.player import Moment
from ..limited import LimitedBrain
from ..limits import MEMORY_BYTES, OutError
from ..packing import pack_position, pack_viewpoint
from ..replies import Fault, Reply, decode_reply
from ..runner import Setup
from .advice import advise
from .guest import BRAIN_FOLDER
from .instance import CrashError, Instance
from .own_files import OwnFiles

if TYPE_CHECKING:
    from ..python_brain import PythonBrain

_MOST_TRACING_MS = 250  # of a call that failed, when it is played again to find its line
CRASHED = "Python itself stopped. The usual cause is a recursion with no end"


class _Call(NamedTuple):
    export: str
    most_ms: float
    argument: bytes


class SandboxedBrain(LimitedBrain):
    """It thinks while it is being waited for. Its time is counted in instructions."""

    stuck_moves = 2  # the time for a move is generous already, and each is slow to run out
    crashed = f"{CRASHED}. One that is meant to go many hundreds of calls deep needs --trust"
    memory_bytes = MEMORY_BYTES
    withheld: tuple[str, ...] = ()

    def __init__(self, brain: "PythonBrain", seed: int, move_ms: int) -> None:
        super().__init__(move_ms)
        self._brain = brain
        self._seed = seed
        self._files = OwnFiles(brain.files)
        self._instance = Instance(self._files, seed, self.memory_bytes)
        self._calls: list[_Call] = []  # all so far, so that they can be made again
        self._moment: Moment | None = None  # there is none while it loads
        self._has_viewpoint = False

    def close(self) -> None:
        self._instance.close()

    def _send(self, moment: Moment) -> None:
        self._moment = moment

    def _await_reply(self, most_ms: float) -> Reply:
        try:
            text = self._move(self._moment, most_ms) if self._moment else self._load(most_ms)
            reply = decode_reply(text)
        except (CrashError, ValueError):
            raise OutError(self.crashed) from None
        finally:
            self._call_ms = self._instance.call_ms
        return reply

    def _describe(self, fault: Fault) -> str:
        advice = advise(fault, self._brain.is_one_file)
        return f"{fault.text}\n{advice}" if advice else fault.text

    def _stop(self) -> Reply | None:
        """Find the line of the last call, by making every call again with the last one traced.

        An instance that has been stopped can say nothing, but a new one does exactly the same.
        """
        self._instance.close()
        if not self._calls:
            return None
        *earlier, last = self._calls
        again = Instance(self._files, self._seed, self.memory_bytes)
        with closing(again), suppress(OutError):
            for call in earlier:
                again.call(*call)
            again.call("trace", _MOST_TRACING_MS)
            again.call(last.export, min(last.most_ms, _MOST_TRACING_MS), last.argument)
        if not again.place:
            return None
        text = f"{self._brain.main} was stopped here:\n{again.place.rstrip()}"
        return Reply(fault=Fault("stopped", text), output=again.printed)

    def _load(self, most_ms: float) -> bytes:
        path = f"{BRAIN_FOLDER}/{self._brain.main}"
        try:
            source = self._files.read_file(path.lstrip("/"))
        except OSError:
            raise OutError(f"{self._brain.main} could not be read") from None
        setup = Setup(
            path, self._brain.own_modules, self._seed, source=source, withheld=self.withheld
        )
        return self._call("load", most_ms, b2a_base64(marshal.dumps(tuple(setup), 2)))

    def _move(self, moment: Moment, most_ms: float) -> bytes:
        position, name = unwrap(moment.game)
        if not self._has_viewpoint:
            self._has_viewpoint = True
            self._call("set-viewpoint", most_ms, b2a_base64(pack_viewpoint(position.rules, name)))
        return self._call("move", most_ms, position.shared(_encode_position))

    def _call(self, export: str, most_ms: float, argument: bytes) -> bytes:
        self._calls.append(_Call(export, most_ms, argument))
        return self._instance.call(export, most_ms, argument)


def _encode_position(position: Position) -> bytes:
    return b2a_base64(pack_position(position))
