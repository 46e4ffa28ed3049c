"""A Python brain as its files' bytes. It has no place on any disk, and plays in the sandbox."""

from dataclasses import dataclass, replace
from functools import cached_property

from ..match.player import Player
from .contents import Files, digest_of
from .outlines import imported_modules
from .sources import BrainSource, Terms

# The folder that holds the main file is always called this, so that the same code plays the same
# games from anywhere.
HOME = "brain/"
_USUAL_MAIN = "brain.py"


@dataclass(frozen=True, eq=False)
class PythonBrain(BrainSource):
    main: str  # the name of the file in HOME that has `move`
    files: Files  # all that it may read
    own_modules: tuple[str, ...] = ()  # those in HOME that hide a standard one
    is_one_file: bool = False  # it was given without its folder, and so has no data files

    def open(self, terms: Terms) -> Player:
        from .sandbox.player import SandboxedBrain

        return SandboxedBrain(self, terms.luck, terms.move_ms)

    @cached_property
    def digest(self) -> str:
        return digest_of(self.main, self.files)

    def anonymous(self) -> "PythonBrain":
        """Let its main file be brain.py, unless it imports another file of that name."""
        files = dict(self.files)
        if self.main == _USUAL_MAIN or HOME + self.main not in files or self._imports("brain"):
            return self
        files[HOME + _USUAL_MAIN] = files[HOME + self.main]
        if self.is_one_file:
            del files[HOME + self.main]
        return replace(self, main=_USUAL_MAIN, files=files)

    def _imports(self, module: str) -> bool:
        sources = (bytes(content) for name, content in self.files.items() if name.endswith(".py"))
        return any((module,) in imported_modules(source) for source in sources)
