"""What someone can mean by BRAIN: a house bot, a file, a folder or a Battlesnake bot's URL."""

import itertools
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from ..brains.house_bots import HOUSE_BOTS
from ..match.player import Player
from ..mistakes import MistakeError
from ..names import name_key, plain_name
from ..quoting import printable, quote
from ..suggestions import one_of
from .battlesnake import Battlesnake
from .console import Console
from .house_bot import HousePlayer
from .process.attended import BrainFile

# Half of a class has these, so they name nobody.
COMMON_STEMS = ("brain", "bot", "main", "snake")


class BrainSource(NamedTuple):
    kind: Literal["house", "file", "url"]
    place: str
    name: str


def find_brain(text: str) -> BrainSource:
    if text in HOUSE_BOTS:
        return BrainSource("house", text, text)
    if text.lower().startswith(("http://", "https://")):
        with suppress(ValueError):
            if (url := urlsplit(text)).hostname and url.port != 0:
                return BrainSource(
                    "url", text, url.netloc.rpartition("@")[2] + url.path.rstrip("/")
                )
        raise MistakeError(f"{quote(text)} is not a URL such as http://localhost:8000.")
    path = Path(text)
    if os.path.isfile(path / "brain.py"):
        return BrainSource("file", str(path / "brain.py"), path.resolve().name)
    if os.path.isfile(path):
        return BrainSource("file", text, path.stem)
    missing = path / "brain.py" if os.path.isdir(path) else path
    raise MistakeError(
        f"There is no file {printable(str(missing))}. A brain is a Python file, a folder with a "
        f"brain.py, a Battlesnake bot's URL, or {one_of(HOUSE_BOTS)}."
    )


def unique_names(wanted: Iterable[str]) -> list[str]:
    """Each is a name that a room would take. One that comes again is numbered."""
    names: dict[str, str] = {}
    for name in wanted:
        name = plain_name(printable(name))[:56].strip() or "brain"
        numbered = chain([name], (f"{name}-{n}" for n in itertools.count(2)))
        free = next(each for each in numbered if name_key(each) not in names)
        names[name_key(free)] = free
    return list(names.values())


def open_player(
    brain: BrainSource,
    console: Console,
    seed: int | None = None,
    margin_ms: Callable[[], float] = lambda: 0,
) -> Player:
    """For someone who is watching it play. Raises MistakeError if it cannot."""
    if brain.kind == "house":
        return HousePlayer(brain.place, seed)
    if brain.kind == "file":
        return BrainFile(Path(brain.place), console, seed)
    bot = Battlesnake(brain.place, console.complain, margin_ms)
    try:
        bot.greet()
    except MistakeError as error:
        console.show(str(error))  # it may be started later
    return bot
