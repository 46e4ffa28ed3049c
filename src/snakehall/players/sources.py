"""What someone can mean by BRAIN: a house bot, Python, a program or a Battlesnake bot's URL."""

import os
import re
import shlex
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from ..brains.house_bots import HOUSE_BOTS
from ..mistakes import MistakeError
from ..names import name_key, plain_name
from ..wording.numbering import number_repeats
from ..wording.quoting import printable, quote
from ..wording.suggestions import one_of
from .languages import LANGUAGES, language_in

_LONGEST_NAME = 56  # which leaves room for a number after it
RUN = "run:"
_ENDINGS_OF_PROGRAMS = (".c", ".cpp", ".cs", ".exe", ".go", ".jar", ".java", ".js", ".lua", ".rs")


class BrainSource(NamedTuple):
    kind: Literal["house", "file", "url", "program"]
    place: str  # the house bot's name, the file's path, the URL, or a starter's main file
    name: str
    # These are for files. A brain owns either a whole folder, or some modules beside it.
    folder: str | None = None
    neighbours: tuple[str, ...] = ()
    among_others: bool = False  # whether other people's work lies beside it
    plays_as: str | None = None  # the name that its file has in the sandbox, if not its own
    trusted: bool = False  # whether a tournament runs it outside the sandbox
    # These are for programs. A starter has a `folder`, and has no command until it is built.
    command: tuple[str, ...] = ()
    build_errors: str = ""


def find_brain(text: str) -> BrainSource:
    """Work out what an argument means. Raise MistakeError if it is no brain."""
    if text in HOUSE_BOTS:
        return BrainSource("house", text, text)
    if text.lower().startswith(("http://", "https://")):
        return _read_url(text)
    if text.startswith(RUN):
        return _read_command(text.removeprefix(RUN))
    path = Path(text)
    if os.path.isfile(path / "brain.py"):
        return BrainSource("file", str(path / "brain.py"), path.resolve().name, folder=text)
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


def find_starter(folder: Path) -> BrainSource | None:
    language = language_in(folder)
    if language is None:
        return None
    folder = folder.resolve()
    return BrainSource("program", str(folder / language.source), folder.name, folder=str(folder))


def _read_file(text: str) -> BrainSource:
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
    return BrainSource("file", text, Path(text).stem)


def _read_command(text: str) -> BrainSource:
    # On Windows, a backslash is part of a path, and is no escape.
    escaped = text.replace("\\", "\\\\") if sys.platform == "win32" else text
    try:
        words = shlex.split(escaped)
    except ValueError as error:
        raise MistakeError(f"The command {quote(text)} cannot be read: {error}.") from None
    if not words:
        raise MistakeError('run: needs a command after it, as in "run:node bot.js".')
    last_file = next((word for word in reversed(words) if os.path.isfile(word)), words[0])
    return BrainSource("program", text, Path(last_file).stem, command=tuple(words))


def _read_url(text: str) -> BrainSource:
    try:
        url = urlsplit(text)
        is_usable = url.hostname and url.port != 0
    except ValueError:
        is_usable = False
    if not is_usable:
        without_password = re.sub(r"//.*@", "//", text)
        raise MistakeError(f"{quote(without_password)} is not a URL such as http://localhost:8000.")
    return BrainSource("url", text, url.netloc.rpartition("@")[2] + url.path.rstrip("/"))


def find_own_modules(brain: BrainSource) -> tuple[str, ...]:
    """Name the modules beside a brain that hide a standard one. Someone else's brain hides none."""
    if brain.among_others:
        return ()
    names = []
    with suppress(OSError):
        for path in sorted(Path(brain.place).parent.iterdir()):
            if path.stem in sys.stdlib_module_names or path.stem == "snakehall":
                source = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
                if source.is_file() and b"def move(" not in source.read_bytes():
                    names.append(path.stem)
    return tuple(names)


def unique_names(wanted: Iterable[str]) -> list[str]:
    """Make each a name that a room would take. One that comes again is numbered."""
    names = (plain_name(printable(name))[:_LONGEST_NAME].strip() or "brain" for name in wanted)
    return number_repeats(names, key=name_key)
