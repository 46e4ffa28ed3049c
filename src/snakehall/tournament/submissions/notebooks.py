"""A Jupyter notebook as the Python that Jupyter would run.

IPython itself turns each % and ! into a call of `get_ipython()`, which `brains/jupyter.py` answers.
"""

import re
import textwrap
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import msgspec
from msgspec import Struct

from ...brains.jupyter import RUN_THEIR_CODE, WRITE_A_FILE, file_to_write

_MAY_BE_A_COMMAND = re.compile(r"(?m)^[ \t]*[%!?]|= ?[%!]|\?$")
_MOST_WORK = 200_000  # characters that IPython reads for one notebook
_FUTURE = re.compile(r"(?m)^from __future__ import [\w, ]+\n")  # any cell may have one


class _Cell(Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(Struct):
    cells: list[_Cell]


class Notebook(NamedTuple):
    code: str
    written_files: dict[str, str]  # by %%writefile


def read_notebook(data: bytes) -> Notebook:
    """Raise ValueError if it is no notebook."""
    cells = msgspec.json.decode(data.decode("utf-8-sig"), type=_Notebook).cells
    pieces = []
    files: dict[str, str] = {}
    for source in ("".join(cell.source) for cell in cells if cell.cell_type == "code"):
        first_line, _, body = source.lstrip().partition("\n")
        magic, _, options = first_line.removeprefix("%%").partition(" ")
        # These two are taken apart here, since they may hold the `move` that we are looking for.
        if first_line.startswith("%%") and magic.strip() in WRITE_A_FILE:
            path, appends = file_to_write(options)
            earlier = files.get(path, "") if appends else ""
            files[path] = f"{earlier}{body}\n"
        elif first_line.startswith("%%") and magic.strip() in RUN_THEIR_CODE:
            pieces.append(body)
        elif not first_line.startswith(("pip install", "conda install")):
            pieces.append(source if first_line.startswith("#") else _without_indent(source))
    code = "\n".join(_as_python(pieces))
    return Notebook("".join(_FUTURE.findall(code)) + _FUTURE.sub("", code), files)


def _without_indent(cell: str) -> str:
    return textwrap.dedent(cell) if cell.lstrip("\n").startswith((" ", "\t")) else cell


def _as_python(cells: list[str]) -> Iterator[str]:
    """A cell that IPython cannot read in a moment is left, and loading it says what is wrong."""
    work = 0
    for cell in cells:
        commands = len(_MAY_BE_A_COMMAND.findall(cell))
        work += commands * len(cell)  # it reads the cell again for each
        if commands and work <= _MOST_WORK:
            with suppress(SyntaxError, RuntimeError):
                cell = _transformer()(cell)
        yield cell if cell.endswith("\n") else f"{cell}\n"


@cache
def _transformer() -> Callable[[str], str]:
    from IPython.core import inputtransformer2  # slow to import

    manager = inputtransformer2.TransformerManager()  # type: ignore[no-untyped-call]
    # The others tidy away prompts and indents, and could change valid Python.
    manager.cleanup_transforms = [inputtransformer2.leading_empty_lines]
    return manager.transform_cell
