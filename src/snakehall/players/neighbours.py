"""Which of the files beside a single brain file are its own: the modules that it imports."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from .outlines import imported_modules, outline
from .sources import BrainSource

_MOST_PACKAGE_FILES = 1000


def add_neighbours(brains: Sequence[BrainSource]) -> list[BrainSource]:
    """Fill in `neighbours` for each brain that is a single file. Another brain is never one."""
    finder = _NeighbourFinder()
    completed = []
    for brain in brains:
        if brain.kind == "file" and not brain.folder:
            brain = brain._replace(neighbours=finder.find(brain))
        completed.append(brain)
    return completed


class _NeighbourFinder:
    def __init__(self) -> None:
        self._shareable: dict[Path, set[Path]] = {}  # the files of each top-level module

    def find(self, brain: BrainSource) -> tuple[str, ...]:
        place = Path(os.path.abspath(brain.place))
        folder = place.parent
        found: set[Path] = set()
        waiting = [place]
        while waiting:
            file = waiting.pop()
            for module in imported_modules(file, file.parent.relative_to(folder).parts):
                is_standard = module[0] in sys.stdlib_module_names or module[0] == "snakehall"
                if is_standard and brain.among_others:
                    continue
                stem = folder.joinpath(*module)
                named = {stem.with_name(f"{stem.name}.py"), stem / "__init__.py"}
                new = (named & self._shareable_files(folder / module[0])) - found
                found |= new
                waiting += new
        return tuple(sorted(path.relative_to(folder).as_posix() for path in found))

    def _shareable_files(self, module: Path) -> set[Path]:
        """Return the files of a module or a package, or none if any of them is a brain."""
        if module not in self._shareable:
            files = _python_files(module)
            has_a_brain = any(each.has_move for each in outline(files).values())
            self._shareable[module] = set() if has_a_brain else set(files)
        return self._shareable[module]


def _python_files(module: Path) -> list[Path]:
    """List the Python files of a module, leaving out links, which could lead anywhere."""
    paths = [module.with_name(f"{module.name}.py")]
    if not os.path.islink(module):
        for folder, _, names in os.walk(module):
            paths += (Path(folder, name) for name in names if name.endswith(".py"))
            if len(paths) > _MOST_PACKAGE_FILES:
                return []
    return [path for path in paths if os.path.isfile(path) and not os.path.islink(path)]
