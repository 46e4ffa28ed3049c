"""Brain files: loading them, reloading them, and explaining what goes wrong in them."""

import itertools
import random
import sys
import time
import traceback
from collections.abc import Callable
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import FrameType

from ..brains.directions import Direction, read_direction
from ..brains.game import Game
from ..brains.house_bots import HOUSE_BOTS, Brain
from ..mistakes import MistakeError
from ..suggestions import one_of
from .watchdog import Interrupted, Watchdog

Report = Callable[[str], None]

_REPEAT_AFTER_S = 10
_modules = itertools.count()


def report_to_stderr(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def open_brain(name: str, report: Report = report_to_stderr, seed: int | None = None) -> Brain:
    """A house bot by its name, or a file."""
    if name in HOUSE_BOTS:
        return HOUSE_BOTS[name](random.Random(seed))
    check_brain_exists(name)
    return BrainFile(Path(name), report)


def check_brain_exists(name: str) -> None:
    if name not in HOUSE_BOTS and not Path(name).is_file():
        raise MistakeError(
            f"There is no file {name}. A brain is a Python file, or {one_of(HOUSE_BOTS)}."
        )


def timed(brain: Brain, report: Report, limit_ms: int | None = None) -> Brain:
    """The same brain, told now and then if it takes longer than a tick."""
    told_at = -float("inf")

    def move(game: Game) -> Direction | None:
        nonlocal told_at
        began = time.monotonic()
        direction = brain(game)
        took_ms, allowed_ms = (time.monotonic() - began) * 1000, limit_ms or game.tick_ms
        if took_ms > allowed_ms and began - told_at > _REPEAT_AFTER_S:
            told_at = began
            report(f"move() is too slow: it took {took_ms:.0f} ms, and a tick is {allowed_ms} ms.")
        return direction

    return move


class BrainFile:
    """Whatever the file does, the snake goes straight on and the game carries on."""

    def __init__(self, path: Path, report: Report) -> None:
        self._path = path.absolute()
        self._report = report
        self._module_name = f"snakehall_brain_{next(_modules)}"
        self._last_problem: tuple[str, float] = ("", 0)
        self._version = self._saved_version()
        # As when Python runs a script, it may import the files beside it.
        if str(self._path.parent) not in sys.path:
            sys.path.append(str(self._path.parent))
        self._move = self._load()
        self._watchdog = Watchdog(self._report_stuck, self._was_saved)

    def __call__(self, game: Game) -> Direction | None:
        if self._was_saved():
            self._reload()
        try:
            with self._watchdog.watching():
                answer = self._move(game)
        except Interrupted:
            answer = None
        except (Exception, SystemExit) as error:
            answer = None
            self._complain(f"{self._explain(error)}\nThe snake goes straight on.")
        try:
            return None if answer is None else read_direction(answer)
        except ValueError as error:
            self._complain(f"{self._path}: move() must return a direction or None: {error}.")
            return None

    def _saved_version(self) -> tuple[int, int] | None:
        try:
            status = self._path.stat()
        except OSError:
            return None  # some editors remove a file for a moment when they save it
        return status.st_mtime_ns, status.st_size

    def _was_saved(self) -> bool:
        return self._saved_version() not in (None, self._version)

    def _reload(self) -> None:
        self._version = self._saved_version()
        try:
            self._move = self._load()
            self._report(f"Reloaded {self._path.name}.")
        except MistakeError as error:
            self._report(f"{error}\nThe previous version plays on.")

    def _load(self) -> Callable[[Game], object]:
        name = self._module_name
        spec = ModuleSpec(name, SourceFileLoader(name, str(self._path)))
        module = sys.modules[name] = module_from_spec(spec)
        module.__file__ = str(self._path)
        try:
            source = self._path.read_bytes()
            if b"\0" in source:
                raise MistakeError(f"{self._path} is not UTF-8 text. Save it as UTF-8.")
            exec(compile(source, self._path, "exec"), vars(module))
        except MistakeError:
            raise
        except (Exception, SystemExit) as error:
            raise MistakeError(self._explain(error)) from None
        move: Callable[[Game], object] | None = vars(module).get("move")
        if not callable(move):
            raise MistakeError(f"{self._path} needs a function: def move(game):")
        return move

    def _report_stuck(self, frame: FrameType) -> None:
        stack = [f for f in traceback.extract_stack(frame) if f.filename == str(self._path)]
        where = "".join(traceback.format_list(stack[-1:]))
        self._report(f"move() has not returned:\n{where}Is that an endless loop? Fix it and save.")

    def _explain(self, error: BaseException) -> str:
        """A traceback of the user's own lines."""
        ours = str(Path(__file__).parent.parent)
        frames = [
            f for f in traceback.extract_tb(error.__traceback__) if not f.filename.startswith(ours)
        ]
        lines = traceback.format_list(frames[-5:]) + traceback.format_exception_only(error)
        return f"{self._path.name} has a problem:\n{''.join(lines).rstrip()}"

    def _complain(self, problem: str) -> None:
        last, at = self._last_problem
        if problem != last or time.monotonic() - at > _REPEAT_AFTER_S:
            self._last_problem = problem, time.monotonic()
            self._report(problem)
