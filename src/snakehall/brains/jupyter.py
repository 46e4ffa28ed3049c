"""As much of Jupyter as a brain from a notebook needs.

What Jupyter would run as Python is run. What only talks to Jupyter or to a shell does nothing.
"""

import importlib
import sys
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

RUN_THEIR_CODE = ("time", "capture", "prun")  # the magics that do
WRITE_A_FILE = ("writefile", "file")


def provide(names: dict[str, Any], code: CodeType) -> None:
    """Give a module the names that a notebook has unasked, and IPython if it imports that."""
    shell = _Shell(names)
    names.update(display=_display, get_ipython=lambda: shell)
    for name in code.co_names:
        if name.partition(".")[0] == "IPython":
            for module in "IPython", name:
                sys.modules.setdefault(module, _SilentModule(module, names))


def file_to_write(line: str) -> tuple[str, bool]:
    """Return the path in the line after %%writefile, and whether the cell is added to its end."""
    first, _, rest = line.strip().partition(" ")
    appends = first in ("-a", "--append")
    return (rest if appends else line).strip().strip("'\""), appends


def _display(*values: object, **_: object) -> None:
    print(*values, sep="\n")


class _Nothing:
    """Whatever is asked of this does nothing, and gives this again."""

    def __getattr__(self, name: str) -> "_Nothing":
        return self

    def __call__(self, *_: object, **__: object) -> "_Nothing":
        return self


class _SilentModule(ModuleType):
    def __init__(self, name: str, names: dict[str, Any]) -> None:
        super().__init__(name)
        self.__all__ = ["clear_output", "HTML", "Image", "Markdown"]
        self.get_ipython = names["get_ipython"]

    def __getattr__(self, name: str) -> _Nothing:
        if name.startswith("__"):
            raise AttributeError(name)
        return _Nothing()


class _Shell(_Nothing):
    """What `get_ipython()` returns. IPython turns each % and ! into a call of this."""

    def __init__(self, names: dict[str, Any]) -> None:
        self._names = names

    def run_line_magic(self, magic: str, line: str) -> object:
        if magic == "run":
            path = Path(line.split()[-1])
            return self._run(path.with_suffix(path.suffix or ".py").read_text("utf-8"), {})
        return self._run(line, sys._getframe(1).f_locals) if magic in RUN_THEIR_CODE else None

    def run_cell_magic(self, magic: str, line: str, cell: str) -> None:
        if magic in RUN_THEIR_CODE:
            self._run(cell, {})
        elif magic in WRITE_A_FILE:
            path, appends = file_to_write(line)
            with open(path, "a" if appends else "w", encoding="utf-8") as file:
                file.write(cell)
            importlib.invalidate_caches()

    def getoutput(self, command: str) -> list[str]:
        return []

    def _run(self, source: str, nearest_names: Any) -> object:
        try:
            code = compile(source, "<cell>", "eval")
        except SyntaxError:
            code = compile(source, "<cell>", "exec")
        return eval(code, self._names, nearest_names or self._names)
