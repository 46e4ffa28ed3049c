"""A Python brain where it lies on this computer. Opened as it is, it runs with no sandbox."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..match.player import Player
from .console import Console
from .contents import Content, read_files, read_folder
from .neighbours import find_neighbours
from .python_brain import HOME, PythonBrain, hides_a_standard_module
from .runner import Setup
from .sources import BrainSource, Terms, UrlTime


@dataclass(frozen=True)
class PythonFile(BrainSource):
    path: Path
    folder: Path | None = None  # it owns this whole, or else only the modules that it imports
    among_others: bool = False  # whether other people's work lies beside it

    def open(self, terms: Terms) -> Player:
        from .process.trusted import TrustedBrain

        return TrustedBrain(self.setup(), terms.luck, terms.move_ms)

    def watch(self, console: Console, seed: int | None, url_ms: UrlTime) -> Player:
        from .process.attended import AttendedBrain

        return AttendedBrain(self, console, seed)

    @property
    def digest(self) -> str:
        return f"trusted {self.untrusted().digest}"

    def untrusted(self) -> PythonBrain:
        """Read its files as they are now."""
        path = Path(os.path.abspath(self.path))
        own_modules = self.setup().own_modules
        if self.folder is None:
            files = read_files(path.parent, [path, *find_neighbours(path, self.among_others)])
            served = {name.partition("/")[0].removesuffix(".py") for name in files}
            own_modules = tuple(name for name in own_modules if name in served)
            return PythonBrain(self.name, path.name, _at_home(files), own_modules, is_one_file=True)

        owned = Path(os.path.abspath(self.folder))
        files = _at_home(read_folder(path.parent, owned))
        if path.parent != owned:  # as in src/, from where it may read ../data
            around = read_folder(path.parent.parent, owned)
            files |= {name: each for name, each in around.items() if not name.startswith(HOME)}
        return PythonBrain(self.name, path.name, files, own_modules)

    def setup(self) -> Setup:
        """Return what a process of its own needs, to run it from where it lies."""
        path = Path(os.path.abspath(self.path))
        if self.among_others:
            return Setup(str(path), among_others=True)
        return Setup(str(path), own_modules=tuple(_find_own_modules(path.parent)))


def _at_home(files: dict[str, Content]) -> dict[str, Content]:
    return {HOME + name: content for name, content in files.items()}


def _find_own_modules(folder: Path) -> Iterable[str]:
    """Name the modules in a folder that hide a standard one. Someone else's brain hides none."""
    with suppress(OSError):
        for path in sorted(folder.iterdir()):
            if hides_a_standard_module(path.stem):
                source = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
                if source.is_file() and b"def move(" not in source.read_bytes():
                    yield path.stem
