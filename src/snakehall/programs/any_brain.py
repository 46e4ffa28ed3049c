"""Working out which kind of brain someone has named."""

import os
from contextlib import suppress
from pathlib import Path

from ..brains.house_bots import HOUSE_BOTS
from ..mistakes import MistakeError
from ..players.languages import LANGUAGES, language_in
from ..players.python_file import PythonFile
from ..players.sources import HouseSource, UrlSource
from ..wording.quoting import printable
from ..wording.suggestions import one_of
from .sources import ProgramSource, find_starter, read_command

RUN = "run:"
_ENDINGS_OF_PROGRAMS = (".c", ".cpp", ".cs", ".exe", ".go", ".jar", ".java", ".js", ".lua", ".rs")

AnyBrain = HouseSource | UrlSource | PythonFile | ProgramSource


def find_brain(text: str) -> AnyBrain:
    """Work out what an argument means. Raise MistakeError if it is no brain."""
    if text in HOUSE_BOTS:
        return HouseSource(text, text)
    if text.lower().startswith(("http://", "https://")):
        return UrlSource.read(text)
    if text.startswith(RUN):
        return read_command(text.removeprefix(RUN))
    path = Path(text)
    if os.path.isfile(path / "brain.py"):
        return PythonFile(path.resolve().name, path / "brain.py", folder=path)
    if starter := find_starter(path):
        return starter
    if os.path.isfile(path):
        return _read_file(text)
    missing = path / "brain.py" if os.path.isdir(path) else path
    raise MistakeError(
        f"There is no file {printable(str(missing))}. A brain is a Python file, a folder with a "
        f"brain.py, a starter's folder, run:COMMAND, a Battlesnake bot's URL, or "
        f"{one_of(HOUSE_BOTS)}."
    )


def _read_file(text: str) -> PythonFile | ProgramSource:
    """A file is Python, unless it is the main file of a starter, which then stands for it."""
    path = Path(text).resolve()
    for language in LANGUAGES:
        if path.match(language.source):
            folder = path.parents[language.source.count("/")]
            if language_in(folder) == language and (starter := find_starter(folder)):
                return starter
    with suppress(OSError), path.open("rb") as file:
        is_compiled = not path.suffix and b"\0" in file.read(100)
        if is_compiled or path.suffix.lower() in _ENDINGS_OF_PROGRAMS:
            raise MistakeError(
                f"{printable(text)} is not Python. Give a starter's folder, or the command that "
                'runs a program, as in "run:node bot.js" or run:./bot.'
            )
    return PythonFile(Path(text).stem, Path(text))
