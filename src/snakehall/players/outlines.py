"""Learning what a Python file holds, without running it and without harm to this process.

Python's own parser can crash on code that is nested deeply enough. So files are parsed by
`python -m snakehall.players.outlines`, which prints a line for each, and may die.
"""

import json
import re
import subprocess
import symtable
import sys
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

MOST_SOURCE_BYTES = 8 << 20  # a larger file is not parsed
_PATIENCE_S = 60
_FILES_AT_A_TIME = 1000

_MOVE = re.compile(rb"^def\s+move\b", re.MULTILINE)
_IMPORT = re.compile(r"\bfrom\s+\.*(\w+)[\w.]*\s+import\b|\bimport[ \t]+([\w., \t]+)")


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


def imported_names(path: Path) -> set[str]:
    """Return the top-level modules that a file seems to import. It need not parse."""
    names = set()
    for from_name, plain_list in _IMPORT.findall(_read(path).decode(errors="replace")):
        if from_name:
            names.add(from_name)
        for item in plain_list.split(","):
            names.update(re.findall(r"^\s*(\w+)", item))
    return names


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
    """Tell whether a file gives the name `move` a value. Return None if it does not parse."""
    source = _read(path)
    if len(source) > MOST_SOURCE_BYTES:
        return None
    try:
        symbols = symtable.symtable(source, path.name, "exec").get_symbols()  # type: ignore[arg-type]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    for symbol in symbols:
        if symbol.get_name() == "move":
            return symbol.is_assigned() or symbol.is_imported()
    return False


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for name in json.load(sys.stdin):
        print(json.dumps(_has_move(Path(name))))
