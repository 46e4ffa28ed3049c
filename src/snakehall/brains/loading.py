"""Loading a brain's file and calling it, here in this process, and explaining what goes wrong."""

import os
import sys
import traceback
from collections.abc import Collection, Sequence
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any, Literal

from . import jupyter
from .battlesnake_style import (
    NEEDS_A_WEB_SERVER,
    WEB_SERVERS,
    Requests,
    is_one_after_all,
    may_have_wanted_a_request,
    says_it_is_one,
)
from .directions import Direction, read_direction
from .game import Game
from .slips import advise_on_slip, mistyped_move
from .withholding import withholding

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

    def __init__(
        self,
        path: str,
        source: bytes | CodeType,
        as_main: bool = False,
        withheld: Collection[str] = (),
    ) -> None:
        """With `as_main`, pickle finds the classes that `python brain.py` has saved.

        `withheld` names what the brain may not use of its `game`.
        """
        self._withheld = withheld
        self._file_name = os.path.basename(path)
        if isinstance(source, bytes) and b"\0" in source:
            raise BrainError(f"{self._file_name} is not UTF-8 text. Save it as UTF-8.")
        module = _make_module(path)
        if as_main:
            sys.modules["__main__"] = module
        code = self._try(compile, source, path, "exec") if isinstance(source, bytes) else source
        self._names = vars(module)
        with withholding(withheld):
            self._run(code)
        self._move = self._names.get("move")
        if not callable(self._move):
            raise self._explain_lack_of_move()
        self._takes_a_game = False
        self._requests = Requests() if self._try(says_it_is_one, self._names) else None

    def __call__(self, game: Game, turn: int | None = None) -> Direction | None:
        """`turn` counts from the start of this game, where the game's tick does not."""
        if turn is None:
            turn = game.tick
        if self._withheld:
            with withholding(self._withheld):
                answer = self._ask(game, turn)
        else:
            answer = self._ask(game, turn)
        if answer is None or type(answer) is Direction:
            return answer
        try:
            return read_direction(answer)
        except ValueError as error:
            raise BrainError(
                f"{self._file_name}: move() must return a direction or None: {error}."
            ) from None

    def _explain_lack_of_move(self) -> BrainError:
        text = f"{self._file_name} needs a function: def move(game):"
        functions = {name: each for name, each in self._names.items() if type(each) is FunctionType}
        if name := mistyped_move(functions):
            code = functions[name].__code__
            advice = f"It has one that is called {name}. Did you mean move?"
            return BrainError(f"{text}\n{advice}", places=[(code.co_filename, code.co_firstlineno)])
        return BrainError(text)

    def _run(self, code: Any) -> None:
        """Run the file. One that ends itself, as `unittest.main()` does, has still been run."""
        jupyter.provide(self._names, code)
        try:
            self._try(exec, code, self._names)
        except BrainError as error:
            if not (isinstance(error.__cause__, SystemExit) and "move" in self._names):
                raise

    def _ask(self, game: Game, turn: int) -> object:
        if self._requests:
            return self._ask_with_request(self._requests, game, turn)
        if self._takes_a_game:
            return self._try(self._move, game)
        return self._find_style(game, turn)

    def _find_style(self, game: Game, turn: int) -> object:
        """Ask with a Game and then, if that may have been wrong, with a Battlesnake request."""
        fault = None
        try:
            answer = self._try(self._move, game)
            if not isinstance(answer, dict):
                self._takes_a_game = True
                return answer
        except BrainError as error:
            if not may_have_wanted_a_request(error.__cause__, self._names):
                raise
            fault = error
        requests = Requests()
        try:
            answer = self._ask_with_request(requests, game, turn)
        except BrainError as error:
            if fault is None:
                return answer
            if not is_one_after_all(fault.__cause__, error.__cause__):
                raise fault from fault.__cause__
            self._requests = requests
            raise
        self._requests = requests
        return answer

    def _ask_with_request(self, requests: Requests, game: Game, turn: int) -> object:
        *news, (_, request) = requests.calls_for(game, turn)
        for call, their_request in news:
            if callable(self._names.get(call)):
                with suppress(BrainError):  # as Battlesnake's engine ignores it
                    self._try(self._names[call], their_request)
        answer = self._try(self._move, request)
        return answer.get("move", answer) if isinstance(answer, dict) else answer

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
        line = (frames[-1].line or "") if frames else ""
        details = "".join(lines).rstrip()[-_LONGEST_TRACEBACK:]
        text = f"{self._file_name} has a problem:\n{details}{_advise(error, line)}"
        fault = BrainError(text, kind, places)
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


def _advise(error: BaseException, line: str) -> str:
    """Return a line to add to a traceback, where that alone would mislead."""
    match error:
        case ModuleNotFoundError(name=str(name)) if name.partition(".")[0] in WEB_SERVERS:
            return f"\n{NEEDS_A_WEB_SERVER}"
        case Exception() if advice := advise_on_slip(error, line):
            return f"\n{advice}"
        case SystemExit():
            return (
                "\nA brain must not end its program. Put what is only for trying it out under "
                '`if __name__ == "__main__":`, below move().'
            )
    return ""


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
