"""Which of the files beside a single brain file are its own: the modules that it imports."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from .outlines import imported_names, outline
from .sources import BrainSource

_MOST_PACKAGE_FILES = 1000


def add_neighbours(brains: Sequence[BrainSource]) -> list[BrainSource]:
    """Fill in `neighbours` for each brain that is a single file. Another brain is never one."""
    finder = _NeighbourFinder()
    return [
        brain._replace(neighbours=finder.find(brain))
        if brain.kind == "file" and not brain.folder
        else brain
        for brain in brains
    ]


class _NeighbourFinder:
    def __init__(self) -> None:
        self._modules: dict[Path, list[Path]] = {}  # the files of each, by its folder and name

    def find(self, brain: BrainSource) -> tuple[str, ...]:
        folder = Path(os.path.abspath(brain.place)).parent
        files: list[Path] = []
        seen = set(sys.stdlib_module_names) | {"snakehall"} if brain.among_others else set()
        waiting = [Path(brain.place)]
        while waiting:
            for name in imported_names(waiting.pop()) - seen:
                seen.add(name)
                module = self._files_of(folder / name)
                files += module
                waiting += module
        return tuple(sorted(path.relative_to(folder).as_posix() for path in files))

    def _files_of(self, module: Path) -> list[Path]:
        """Return the files of a module or a package, or none if any of them is a brain."""
        if module not in self._modules:
            files = _python_files(module)
            has_a_brain = any(each.has_move for each in outline(files).values())
            self._modules[module] = [] if has_a_brain else files
        return self._modules[module]


def _python_files(module: Path) -> list[Path]:
    """List the Python files of a module, leaving out links, which could lead anywhere."""
    paths = [module.with_name(f"{module.name}.py")]
    if not os.path.islink(module):
        for folder, _, names in os.walk(module):
            paths += (Path(folder, name) for name in names if name.endswith(".py"))
            if len(paths) > _MOST_PACKAGE_FILES:
                return []
    return [path for path in paths if os.path.isfile(path) and not os.path.islink(path)]
