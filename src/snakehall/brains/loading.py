"""Loading a brain's file and calling it, here in this process, and explaining what goes wrong."""

import io
import os
import sys
import traceback
from collections.abc import Sequence
from types import CodeType, ModuleType
from typing import Any

from .directions import Direction, read_direction
from .game import Game

PACKAGE_FOLDER = os.path.dirname(os.path.dirname(__file__))
_SHOWN_FRAMES = 5


class Tail(io.TextIOBase):
    """Keeps the end of what is printed."""

    encoding = "utf-8"

    def __init__(self, characters: int) -> None:
        self.text, self._kept = "", characters

    def write(self, text: str) -> int:
        self.text = (self.text + text[-self._kept :])[-self._kept :]
        return len(text)


class BrainError(Exception):
    """Its text is for the brain's author. `places` are their own lines, the innermost last."""

    def __init__(self, text: str, places: Sequence[tuple[str, int]] = ()) -> None:
        super().__init__(text)
        self.places = places


class LoadedBrain:
    def __init__(self, path: str, source: bytes | CodeType) -> None:
        self._name = os.path.basename(path)
        if isinstance(source, bytes) and b"\0" in source:
            raise BrainError(f"{self._name} is not UTF-8 text. Save it as UTF-8.")
        # Not "__main__", so that what it does when it is run by itself is left alone.
        stem = os.path.splitext(self._name)[0]
        module = ModuleType(f"{stem}_brain" if stem in sys.modules else stem)
        module.__file__, sys.modules[module.__name__] = path, module
        code = self._try(compile, source, path, "exec") if isinstance(source, bytes) else source
        self._try(exec, code, vars(module))
        self._move = vars(module).get("move")
        if not callable(self._move):
            raise BrainError(f"{self._name} needs a function: def move(game):")

    def __call__(self, game: Game) -> Direction | None:
        answer = self._try(self._move, game)
        if answer is None or type(answer) is Direction:
            return answer
        try:
            return read_direction(answer)
        except ValueError as error:
            raise BrainError(
                f"{self._name}: move() must return a direction or None: {error}."
            ) from None

    def _try(self, function: Any, *arguments: object) -> object:
        try:
            return function(*arguments)
        except BaseException as error:
            raise self._explain(error) from error

    def _explain(self, error: BaseException) -> BrainError:
        report = traceback.TracebackException.from_exception(error)
        theirs = [f for f in report.stack if not f.filename.startswith((PACKAGE_FOLDER, "<frozen"))]
        report.stack[:] = theirs[-_SHOWN_FRAMES:]
        places = [(frame.filename, frame.lineno or 0) for frame in theirs]
        if isinstance(error, SyntaxError) and error.filename:
            places.append((error.filename, error.lineno or 0))
        lines = [line for line in report.format(chain=False) if not line.startswith("Traceback")]
        return BrainError(f"{self._name} has a problem:\n{''.join(lines).rstrip()[-3000:]}", places)
