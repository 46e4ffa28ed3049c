"""Learning what a Python file holds, without running it and without harm to this process.

Python's own parser can crash on code that is nested deeply enough. So files are parsed by
`python -m snakehall.players.outlines`, which prints a line for each, and may die.
"""

import ast
import json
import re
import subprocess
import sys
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

MOST_SOURCE_BYTES = 8 << 20  # a larger file is not parsed
_PATIENCE_S = 60
_FILES_AT_A_TIME = 1000

_MOVE = re.compile(rb"^def\s+move\b", re.MULTILINE)
_FROM_IMPORT = re.compile(r"(?m)^[ \t]*from[ \t]+(\.*+)([\w.]*+)[ \t]+import\b(\s?\([^()]*+\)|.*)")
_IMPORT = re.compile(r"(?m)^[ \t]*import[ \t](.*)")
_MOST_IMPORTS = 1000
_DEEPEST_MODULE = 10


class Outline(NamedTuple):
    parses: bool
    has_move: bool

    @property
    def may_be_a_brain(self) -> bool:
        """A file that does not parse may be one, whose author should be told what is wrong."""
        return self.has_move or not self.parses


def outline(paths: Iterable[Path]) -> dict[Path, Outline]:
    waiting = list(paths)
    outlines = {}
    while waiting:
        batch = waiting[:_FILES_AT_A_TIME]
        answers = _ask_parser(batch)
        if len(answers) < len(batch):
            answers.append(None)  # this is the one that it died of
        for path, has_move in zip(batch, answers, strict=False):
            if has_move is None:
                outlines[path] = Outline(False, bool(_MOVE.search(_read(path))))
            else:
                outlines[path] = Outline(True, has_move)
        del waiting[: len(answers)]
    return outlines


def imported_modules(path: Path, package: tuple[str, ...] = ()) -> set[tuple[str, ...]]:
    """Return each module that a file's import statements may load, as the parts of its name.

    The file need not parse. `package` is the one that it is in, for its relative imports.
    """
    without_comments = re.sub(r"#.*", "", _read(path).decode("utf-8-sig", errors="replace"))
    statements = re.sub(r"[;:\r]", "\n", without_comments)
    names = [name for line in _IMPORT.findall(statements) for name in _first_words(line)]
    for dots, module, imported in _FROM_IMPORT.findall(statements)[:_MOST_IMPORTS]:
        above = package[: len(package) - len(dots) + 1] if dots else ()
        start = ".".join([*above, module[:200]])
        names += (f"{start}.{name}" for name in ["", *_first_words(imported)])
    modules: set[tuple[str, ...]] = set()
    for name in names[:_MOST_IMPORTS]:
        parts = tuple(filter(None, name.split(".")))[:_DEEPEST_MODULE]
        modules.update(parts[:length] for length in range(1, len(parts) + 1))
    return modules


def _first_words(listed: str) -> list[str]:
    """Return "a.b" and "c" for "a.b as x, c"."""
    return re.findall(r"(?:^|[,(])\s*+([\w.]+)", listed)[:_MOST_IMPORTS]


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MOST_SOURCE_BYTES + 1)
    except OSError:
        return b"\0"  # which does not parse


def _ask_parser(paths: list[Path]) -> list[bool | None]:
    command = [sys.executable, "-P", "-u", "-m", __name__]
    request = json.dumps([str(path) for path in paths]).encode()
    try:
        output = subprocess.run(
            command, input=request, capture_output=True, timeout=_PATIENCE_S
        ).stdout
    except subprocess.TimeoutExpired as error:
        output = error.stdout or b""
    return [json.loads(line) for line in output.splitlines()]


def _has_move(path: Path) -> bool | None:
    """Tell whether a file defines `move`. Return None if it does not parse."""
    source = _read(path)
    if len(source) > MOST_SOURCE_BYTES:
        return None
    try:
        return _defines_move(ast.parse(source))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _defines_move(node: ast.AST) -> bool:
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return node.name == "move"
        case ast.alias():
            return (node.asname or node.name) == "move"
        case ast.Assign():
            return any(isinstance(each, ast.Name) and each.id == "move" for each in node.targets)
        case ast.AnnAssign(target=ast.Name("move")):
            return True
        case ast.For() | ast.While() | ast.expr():
            return False  # there, it is the name of one move among several
    return any(map(_defines_move, ast.iter_child_nodes(node)))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for name in json.load(sys.stdin):
        print(json.dumps(_has_move(Path(name))))
