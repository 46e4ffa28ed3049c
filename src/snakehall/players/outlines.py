"""Learning what a Python file holds, without running it and without harm to this process.

Python's own parser can crash on code that is nested deeply enough. So this file parses sources as a
script, which prints a line for each, and may die.
"""

import ast
import json
import marshal
import re
import subprocess
import sys
import warnings
from collections.abc import Iterable
from enum import IntEnum
from itertools import islice
from pathlib import Path

MOST_SOURCE_BYTES = 8 << 20  # a larger file is not parsed
_PATIENCE_S = 60
_FILES_AT_A_TIME = 200

_MOVE = re.compile(rb"^def\s+move\b", re.MULTILINE)
_FROM_IMPORT = re.compile(r"(?m)^[ \t]*from[ \t]+(\.*+)([\w.]*+)[ \t]+import\b(\s?\([^()]*+\)|.*)")
_IMPORT = re.compile(r"(?m)^[ \t]*import[ \t](.*)")
_MOST_IMPORTS = 1000
_DEEPEST_MODULE = 10


class Claim(IntEnum):
    """How surely a file is a brain."""

    NONE = 0
    BROKEN = 1  # it does not parse, so it may be one whose author should be told what is wrong
    ASSIGNS = 2  # it gives the name `move` to something that may be a function
    DEFINES = 3

    @property
    def has_move(self) -> bool:
        return self >= Claim.ASSIGNS


def outline(sources: Iterable[bytes]) -> list[Claim]:
    claims: list[Claim] = []
    upcoming = iter(sources)
    waiting: list[bytes] = []
    while waiting := waiting + list(islice(upcoming, _FILES_AT_A_TIME - len(waiting))):
        answers = _ask_parser(waiting)
        if len(answers) < len(waiting):
            answers.append(Claim.BROKEN)  # this is the one that it died of
        for source, claim in zip(waiting, answers, strict=False):
            seems_to_define = claim == Claim.BROKEN and _MOVE.search(source)
            claims.append(Claim.DEFINES if seems_to_define else claim)
        del waiting[: len(answers)]
    return claims


def imported_modules(source: bytes, package: tuple[str, ...] = ()) -> set[tuple[str, ...]]:
    """Return each module that a file's import statements may load, as the parts of its name.

    The file need not parse. `package` is the one that it is in, for its relative imports.
    """
    without_comments = re.sub(r"#.*", "", source.decode("utf-8-sig", errors="replace"))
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


def read_source(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return as_utf_8(file.read(MOST_SOURCE_BYTES + 1))
    except OSError:
        return b"\0"  # which does not parse


def as_utf_8(source: bytes) -> bytes:
    """Take a file as Notepad or PowerShell saved it. An old code page loses its accents."""
    return source.decode(json.detect_encoding(source), errors="replace").encode()


def _ask_parser(sources: list[bytes]) -> list[Claim]:
    command = [sys.executable, "-I", "-S", "-u", __file__]
    try:
        output = subprocess.run(
            command, input=marshal.dumps(sources), capture_output=True, timeout=_PATIENCE_S
        ).stdout
    except subprocess.TimeoutExpired as error:
        output = error.stdout or b""
    return [Claim(int(line)) for line in output.splitlines()]


def _parse(source: bytes) -> Claim:
    if len(source) > MOST_SOURCE_BYTES:
        return Claim.BROKEN
    try:
        return _claim_of(ast.parse(source))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return Claim.BROKEN


def _claim_of(node: ast.AST) -> Claim:
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return Claim.DEFINES if node.name == "move" else Claim.NONE
        case ast.alias():
            return Claim.DEFINES if (node.asname or node.name) == "move" else Claim.NONE
        case ast.Assign([*targets], value) if any(map(_is_move, targets)):
            return _claim_of_value(value)
        case ast.AnnAssign(target, _, value) if _is_move(target):
            return _claim_of_value(value)
        case ast.For() | ast.While() | ast.expr():
            return Claim.NONE  # there, it is the name of one move among several
    return max(map(_claim_of, ast.iter_child_nodes(node)), default=Claim.NONE)


def _is_move(target: ast.expr) -> bool:
    return isinstance(target, ast.Name) and target.id == "move"


def _claim_of_value(value: ast.expr | None) -> Claim:
    match value:
        case ast.Lambda() | ast.Name() | ast.Attribute():
            return Claim.DEFINES
        case ast.Call() | ast.Subscript() | ast.IfExp() | ast.BoolOp():
            return Claim.ASSIGNS
    return Claim.NONE


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for each in marshal.load(sys.stdin.buffer):
        print(int(_parse(each)))
