"""Which of the files beside a single brain file are its own: the modules that it imports."""

import os
import sys
from functools import lru_cache
from pathlib import Path

from .outlines import imported_modules, outline, read_source

_MOST_PACKAGE_FILES = 1000


def find_neighbours(brain: Path, among_others: bool) -> list[Path]:
    """List the files beside a brain that it imports. Another brain is never one of them."""
    folder = brain.parent
    found: set[Path] = set()
    waiting = [brain]
    while waiting:
        file = waiting.pop()
        for module in imported_modules(read_source(file), file.parent.relative_to(folder).parts):
            is_standard = module[0] in sys.stdlib_module_names or module[0] == "snakehall"
            if is_standard and among_others:
                continue
            stem = folder.joinpath(*module)
            named = {stem.with_name(f"{stem.name}.py"), stem / "__init__.py"} - found
            files = _python_files(folder / module[0])
            new = named.intersection(files)
            if new and not _has_a_brain(tuple(map(read_source, files))):
                found |= new
                waiting += new
    return sorted(found)


@lru_cache(maxsize=32)  # a whole class may import one module
def _has_a_brain(sources: tuple[bytes, ...]) -> bool:
    return any(each.has_move for each in outline(sources))


def _python_files(module: Path) -> list[Path]:
    """List the Python files of a module, leaving out links, which could lead anywhere."""
    paths = [module.with_name(f"{module.name}.py")]
    if not os.path.islink(module):
        for folder, _, names in os.walk(module):
            paths += (Path(folder, name) for name in names if name.endswith(".py"))
            if len(paths) > _MOST_PACKAGE_FILES:
                return []
    return [path for path in paths if os.path.isfile(path) and not os.path.islink(path)]
