"""What someone can mean by BRAIN. Each kind opens its own player.

A house bot and a URL are here. Python is in `python_brain` and `python_file`, and a program is in
the package `programs`. Players are imported only when they are opened, since some are slow to load.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import NamedTuple
from urllib.parse import urlsplit

from ..games.snake.rules import SnakeRules
from ..match.player import Player
from ..mistakes import MistakeError
from ..names import name_key, plain_name
from ..wording.numbering import number_repeats
from ..wording.quoting import printable, quote
from .console import Console
from .house_bot import HouseBot

_LONGEST_NAME = 56  # which leaves room for a number after it

# It gives a Battlesnake bot's time for a call, from the game's own time for a move.
UrlTime = Callable[[int], float]


class Terms(NamedTuple):
    """What a player is opened with, for one match in which it is ranked."""

    rules: SnakeRules
    move_ms: int
    url_ms: int  # the time for a move of a Battlesnake bot or a program, which is by the clock
    house_seed: int  # it gives the game's own seed away, so only a house bot may have it
    luck: int  # the seed for anybody else's code


@dataclass(frozen=True, eq=False)
class BrainSource(ABC):
    name: str

    @abstractmethod
    def open(self, terms: Terms) -> Player:
        """Return a player for one match. It is not started yet."""

    @property
    @abstractmethod
    def digest(self) -> str:
        """This is the same for two brains only if they are the same work, run in the same way."""

    @property
    def urls(self) -> frozenset[str]:
        """The Battlesnake bots that it calls, each of which plays one game at a time."""
        return frozenset()

    def untrusted(self) -> "BrainSource | None":
        """Return it in a form that can do no harm to this computer, if it has one."""
        return self

    def anonymous(self) -> "BrainSource":
        """Return it in a form that cannot learn whose it is."""
        return self

    def built(self, workspace: Path) -> "BrainSource":
        """Return it ready to be opened."""
        return self


@dataclass(frozen=True)
class HouseSource(BrainSource):
    kind: str

    def open(self, terms: Terms) -> Player:
        return HouseBot(self.kind, Random(terms.house_seed))

    def watch(self, console: Console, seed: int | None, url_ms: UrlTime) -> Player:
        return HouseBot(self.kind, Random(seed))

    @property
    def digest(self) -> str:
        return self.kind


@dataclass(frozen=True)
class UrlSource(BrainSource):
    url: str

    @classmethod
    def read(cls, text: str) -> "UrlSource":
        try:
            url = urlsplit(text)
            is_usable = url.hostname and url.port != 0
        except ValueError:
            is_usable = False
        if not is_usable:
            shown = quote(re.sub(r"//.*@", "//", text))  # without its password
            raise MistakeError(f"{shown} is not a URL such as http://localhost:8000.")
        return cls(url.netloc.rpartition("@")[2] + url.path.rstrip("/"), text)

    def open(self, terms: Terms) -> Player:
        from .battlesnake import Battlesnake

        return Battlesnake(self.url, lambda _: terms.url_ms)

    def watch(self, console: Console, seed: int | None, url_ms: UrlTime) -> Player:
        from .battlesnake import Battlesnake

        return Battlesnake(self.url, url_ms, on_fault=console.complain)

    @property
    def digest(self) -> str:
        return self.url.rstrip("/")

    @property
    def urls(self) -> frozenset[str]:
        return frozenset([self.digest])


def unique_names(wanted: Iterable[str]) -> list[str]:
    """Make each a name that a room would take. One that comes again is numbered."""
    names = (plain_name(printable(name))[:_LONGEST_NAME].strip() or "brain" for name in wanted)
    return number_repeats(names, key=name_key)
