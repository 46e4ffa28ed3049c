"""A program as a brain: a starter's folder, or the command that runs anything else."""

import os
import shlex
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import mkdtemp

from ..match.match import YOU
from ..match.player import Player
from ..mistakes import MistakeError
from ..players.console import Console
from ..players.contents import digest_of, read_files, read_folder
from ..players.languages import language_in
from ..players.sources import BrainSource, Terms
from ..wording.quoting import quote

# What toolchains put into a starter's folder when they build it.
_BUILT = ("target/", "obj/", "bin/", "Cargo.lock", "package-lock.json")


@dataclass(frozen=True)
class ProgramSource(BrainSource):
    path: Path  # of its main file, which may not exist
    folder: Path | None = None  # a starter has one
    command: tuple[str, ...] = ()  # a starter has none until it is built
    build_errors: str = ""

    def open(self, terms: Terms) -> Player:
        from .player import Program

        return Program(self, terms.rules, terms.url_ms)

    @property
    def digest(self) -> str:
        if self.folder is None:
            return digest_of(shlex.join(self.command), read_files(self.path.parent, [self.path]))
        files = read_folder(self.folder, self.folder)
        sources = {name: each for name, each in files.items() if not name.startswith(_BUILT)}
        return digest_of("starter", sources)

    def untrusted(self) -> None:
        """A program cannot run in the sandbox."""

    def anonymous(self) -> "ProgramSource":
        return replace(self, name=YOU)

    def built(self, workspace: Path) -> "ProgramSource":
        from .building import build

        if self.folder is None:
            return self
        output = Path(mkdtemp(dir=workspace))
        try:
            return replace(self, command=build(self.name, self.folder, output, Console().show))
        except MistakeError as error:
            return replace(self, build_errors=str(error))


def find_starter(folder: Path) -> ProgramSource | None:
    language = language_in(folder)
    if language is None:
        return None
    folder = folder.resolve()
    return ProgramSource(folder.name, folder / language.source, folder)


def read_command(text: str) -> ProgramSource:
    # On Windows, a backslash is part of a path, and is no escape.
    escaped = text.replace("\\", "\\\\") if sys.platform == "win32" else text
    try:
        words = shlex.split(escaped)
    except ValueError as error:
        raise MistakeError(f"The command {quote(text)} cannot be read: {error}.") from None
    if not words:
        raise MistakeError('run: needs a command after it, as in "run:node bot.js".')
    last_file = Path(next((word for word in reversed(words) if os.path.isfile(word)), words[0]))
    return ProgramSource(last_file.stem, last_file, command=tuple(words))
