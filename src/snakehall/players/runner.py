"""The brain's side of running elsewhere: load its file, call it, and make a reply of each call.

This runs beside the brain's own code, and needs only the standard library. `replies` has the
other side's types for what it sends.
"""

import json
import marshal
import os
import random
import sys
from collections.abc import Callable
from types import CodeType
from typing import Any, NamedTuple

from ..brains.directions import Direction
from ..brains.game import Game
from ..brains.loading import BrainError, LoadedBrain
from ..brains.printing import Printed
from .packing import unpack_position, unpack_viewpoint

_to_json = json.JSONEncoder(ensure_ascii=False).encode
# Nearly every reply is one of these, and encoding it would take as long as a simple brain does.
_BARE_MOVES = {
    move: _to_json({"type": "reply", "move": move}).encode() for move in (*Direction, None)
}


class Setup(NamedTuple):
    """What a runner is told first."""

    path: str
    own_modules: tuple[str, ...] = ()  # those beside it that have the name of a standard one
    seed: int | None = None
    among_others: bool = False  # if so, nothing in its folder comes before a standard module
    attended: bool = False  # whether its author is there, to be told of loops and to debug it
    captured: bool = True  # whether what it prints goes into its replies
    # Either of these stands in for the file as it is now.
    source: bytes | None = None
    code: bytes | None = None  # compiled and marshalled
    withheld: tuple[str, ...] = ()  # the helpers that a challenge does not allow


class BrainRunner:
    """Runs a brain as `python brain.py` would, from its own folder."""

    def __init__(self, setup: Setup, printed: Printed | None) -> None:
        """`printed` has been installed, if what the brain prints is to go into its replies."""
        self._setup = setup
        self._printed = printed

    def load(self) -> dict[str, Any]:
        return self._reply_to(self._load)

    def set_viewpoint(self, data: bytes) -> None:
        self._rules, self._name, self._first_tick = unpack_viewpoint(data)

    def move(self, position: bytes) -> dict[str, Any]:
        game = Game(unpack_position(position, self._rules), self._name)
        return self._reply_to(self.brain, game, game.tick - self._first_tick)

    def _load(self) -> None:
        path = self._setup.path
        folder = os.path.dirname(path)
        random.seed(self._setup.seed)
        sys.dont_write_bytecode = True  # a file saved twice in a second would be taken for the same
        sys.argv = [path]
        sys.path.insert(len(sys.path) if self._setup.among_others else 0, folder)
        _forget_modules(self._setup.own_modules)
        try:
            os.chdir(folder)
            source = self._read()
        except OSError as error:
            raise BrainError(f"{path}: {error.strerror}.") from None
        self.brain: Callable[[Game, int], object] = LoadedBrain(
            path, source, as_main=True, withheld=self._setup.withheld
        )

    def _read(self) -> bytes | CodeType:
        if self._setup.code is not None:
            code: CodeType = marshal.loads(self._setup.code)
            return code
        if self._setup.source is not None:
            return self._setup.source
        with open(self._setup.path, "rb") as file:
            return file.read()

    def _reply_to(self, call: Callable[..., object], *arguments: object) -> dict[str, Any]:
        reply: dict[str, Any] = {"type": "reply"}
        try:
            reply["move"] = call(*arguments)
        except BrainError as error:
            reply["fault"] = {"kind": error.kind, "text": str(error), "missing": error.missing}
            reply["files"] = list({file for file, _ in error.places})
        if self._printed and (output := self._printed.take()):
            reply["output"] = output
        return reply


def encode(message: dict[str, Any]) -> bytes:
    if len(message) == 2 and "move" in message:
        return _BARE_MOVES[message["move"]]
    return _to_json(message).encode(errors="replace")


def _forget_modules(names: tuple[str, ...]) -> None:
    """Let the brain's own modules be imported in place of those that we have loaded."""
    for own in names:
        for loaded in list(sys.modules):
            if loaded.partition(".")[0] == own and own not in sys.builtin_module_names:
                del sys.modules[loaded]
