"""Loading a brain's file and calling it, here in this process, and explaining what goes wrong."""

import os
import sys
import traceback
from collections.abc import Sequence
from types import CodeType, ModuleType
from typing import Any, Literal

from .directions import Direction, read_direction
from .game import Game

PACKAGE_FOLDER = os.path.dirname(os.path.dirname(__file__))
SHOWN_FRAMES = 5
# Our own code, and the standard library where it has no source to show, as in the sandbox.
_NOT_SHOWN = (PACKAGE_FOLDER, "<frozen", "/python/")
_LONGEST_TRACEBACK = 3000  # characters
# It is let go when a brain has used all the rest, so that there is room to tell it so.
_spare_memory = [bytes(8 << 20)]

FaultKind = Literal[
    "error",  # any other
    "memory",  # it ran out
    "stopped",  # for taking too long
    "quit",  # its author quit the debugger
    "forbidden",  # it tried what the sandbox does not allow
    "no-module",
    "no-file",
]


class OutOfTime(BaseException):
    """Raised inside a brain to stop it. A brain's own `except Exception` lets this through."""

    __module__ = "builtins"  # so that a traceback gives just its name


class NotInSandboxError(PermissionError):
    """A brain has tried to use something that the sandbox does not have, such as threads."""

    __module__ = "builtins"


class BrainError(Exception):
    """A fault, in words for the brain's author. `places` are their lines, the innermost last."""

    def __init__(
        self, text: str, kind: FaultKind = "error", places: Sequence[tuple[str, int]] = ()
    ) -> None:
        super().__init__(text)
        self.kind = kind
        self.places = places
        self.missing = ""  # the name of the module, if the kind is "no-module"


class LoadedBrain:
    """A brain whose file has been run. Making one, and calling it, raise only BrainError."""

    def __init__(self, path: str, source: bytes | CodeType, as_main: bool = False) -> None:
        """With `as_main`, pickle finds the classes that `python brain.py` has saved."""
        self._file_name = os.path.basename(path)
        if isinstance(source, bytes) and b"\0" in source:
            raise BrainError(f"{self._file_name} is not UTF-8 text. Save it as UTF-8.")
        module = _make_module(path)
        if as_main:
            sys.modules["__main__"] = module
        code = self._try(compile, source, path, "exec") if isinstance(source, bytes) else source
        self._try(exec, code, vars(module))
        self._move = vars(module).get("move")
        if not callable(self._move):
            raise BrainError(f"{self._file_name} needs a function: def move(game):")

    def __call__(self, game: Game) -> Direction | None:
        answer = self._try(self._move, game)
        if answer is None or type(answer) is Direction:
            return answer
        try:
            return read_direction(answer)
        except ValueError as error:
            raise BrainError(
                f"{self._file_name}: move() must return a direction or None: {error}."
            ) from None

    def _try(self, function: Any, *arguments: object) -> object:
        try:
            return function(*arguments)
        except BaseException as error:
            if isinstance(error, MemoryError):
                _spare_memory.clear()
            # The compiler calls deep nesting a MemoryError.
            is_nesting = function is compile and isinstance(error, MemoryError)
            kind = "error" if is_nesting else _kind_of(error)
            raise self._explain(error, kind) from error

    def _explain(self, error: BaseException, kind: FaultKind) -> BrainError:
        """Describe an error by the end of its traceback, without our own frames."""
        report = traceback.TracebackException.from_exception(error)
        frames = [frame for frame in report.stack if not frame.filename.startswith(_NOT_SHOWN)]
        report.stack[:] = frames[-SHOWN_FRAMES:]
        places = [(frame.filename, frame.lineno or 0) for frame in frames]
        if isinstance(error, SyntaxError) and error.filename:
            places.append((error.filename, error.lineno or 0))

        if isinstance(error, KeyboardInterrupt):
            lines = report.stack.format()  # nobody pressed a key: this is how a browser stops it
        else:
            lines = [
                line for line in report.format(chain=False) if not line.startswith("Traceback")
            ]
        details = "".join(lines).rstrip()[-_LONGEST_TRACEBACK:]
        fault = BrainError(f"{self._file_name} has a problem:\n{details}", kind, places)
        if isinstance(error, ModuleNotFoundError):
            fault.missing = str(error.name)
        return fault


def _make_module(path: str) -> ModuleType:
    """Make a brain's module. It is not "__main__", so a brain's own self-test does not run."""
    name = os.path.splitext(os.path.basename(path))[0]
    if name in sys.modules:
        name += "_brain"
    module = ModuleType(name)
    module.__file__ = path
    sys.modules[name] = module
    return module


def _kind_of(error: BaseException) -> FaultKind:
    if isinstance(error, MemoryError):
        return "memory"
    if isinstance(error, OutOfTime | KeyboardInterrupt):
        return "stopped"
    debugger = sys.modules.get("bdb")
    if debugger and isinstance(error, debugger.BdbQuit):
        return "quit"
    if isinstance(error, ModuleNotFoundError):
        return "no-module"
    if isinstance(error, FileNotFoundError):
        return "no-file"
    # A library may have wrapped it in an error of its own, as urllib does.
    if isinstance(error, NotInSandboxError) or isinstance(error.__context__, NotInSandboxError):
        return "forbidden"
    return "error"
