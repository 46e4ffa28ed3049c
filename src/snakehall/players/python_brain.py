"""A Python brain as its files' bytes. It has no place on any disk, and plays in the sandbox."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import msgspec

from ..match.player import Player
from .contents import Files, digest_of
from .outlines import imported_modules
from .sources import BrainSource, Terms

# The folder that holds the main file is always called this, so that the same code plays the same
# games from anywhere.
HOME = "brain/"
USUAL_MAIN = "brain.py"


@dataclass(frozen=True, eq=False)
class PythonBrain(BrainSource):
    main: str  # the name of the file in HOME that has `move`
    files: Files  # all that it may read
    own_modules: tuple[str, ...] = ()  # those in HOME that hide a standard one
    is_one_file: bool = False  # it was given without its folder, and so has no data files

    @classmethod
    def unpack(cls, data: bytes) -> "PythonBrain":
        """Return the brain whose files `pack_files` was given. With no data, it has no files."""
        files = msgspec.msgpack.decode(data, type=dict[str, bytes]) if data else {}
        return cls("entry", USUAL_MAIN, files, _find_own_modules(files))

    def open(self, terms: Terms) -> Player:
        from .sandbox.player import SandboxedBrain

        return SandboxedBrain(self, terms.luck, terms.move_ms)

    @cached_property
    def digest(self) -> str:
        return digest_of(self.main, self.files)

    def anonymous(self) -> "PythonBrain":
        """Let its main file be brain.py, unless it imports another file of that name."""
        files = dict(self.files)
        if self.main == USUAL_MAIN or HOME + self.main not in files or self._imports("brain"):
            return self
        files[HOME + USUAL_MAIN] = files[HOME + self.main]
        if self.is_one_file:
            del files[HOME + self.main]
        return replace(self, main=USUAL_MAIN, files=files)

    def _imports(self, module: str) -> bool:
        sources = (bytes(content) for name, content in self.files.items() if name.endswith(".py"))
        return any((module,) in imported_modules(source) for source in sources)


def pack_files(files: Mapping[str, bytes]) -> bytes:
    """Encode the files of a brain whose main one is brain.py, always in the same way."""
    return msgspec.msgpack.encode(files, order="sorted")


def hides_a_standard_module(name: str) -> bool:
    return name in sys.stdlib_module_names or name == "snakehall"


def _find_own_modules(files: Mapping[str, bytes]) -> tuple[str, ...]:
    modules = []
    for path, content in files.items():
        name = path.removeprefix(HOME).removesuffix("/__init__.py").removesuffix(".py")
        is_a_module = path.startswith(HOME) and path.endswith(".py")
        if is_a_module and hides_a_standard_module(name) and b"def move(" not in content:
            modules.append(name)
    return tuple(modules)
