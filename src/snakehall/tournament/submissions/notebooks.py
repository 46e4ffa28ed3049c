"""A Jupyter notebook as the Python that Jupyter would run.

IPython itself turns each % and ! into a call of `get_ipython()`, which `brains/jupyter.py` answers.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import msgspec
from msgspec import Struct

from ...brains.jupyter import RUN_THEIR_CODE, WRITE_A_FILE, file_to_write

_LONGEST_CELL = 100_000  # characters; a longer one is data, and is taken to be plain Python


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
            pieces.append(_as_python(body))
        else:
            pieces.append(_as_python(source))
    return Notebook("\n".join(pieces), files)


def _as_python(cell: str) -> str:
    if len(cell) > _LONGEST_CELL:
        return f"{cell}\n"
    try:
        return _transformer()(cell)
    except (SyntaxError, RuntimeError):
        return f"{cell}\n"  # loading it then says what is wrong


@cache
def _transformer() -> Callable[[str], str]:
    from IPython.core import inputtransformer2  # slow to import

    manager = inputtransformer2.TransformerManager()  # type: ignore[no-untyped-call]
    # The others tidy away prompts and indents, and could change valid Python.
    manager.cleanup_transforms = [inputtransformer2.leading_empty_lines]
    return manager.transform_cell
