"""A replay file, as a brain would have seen it."""

import os
from collections.abc import Iterator
from dataclasses import replace
from io import BufferedIOBase

from ..brains.game import Game
from ..games.snake.causes import Cause
from ..games.snake.position import Position
from ..mistakes import MistakeError
from ..replays.any_file import play_back_any
from ..replays.files import Header
from ..replays.snapshot import position_of
from ..replays.state import Death, State
from ..wording.quoting import quote
from ..wording.suggestions import one_of


def read_replay(path: str | os.PathLike[str], name: str) -> Iterator[Game]:
    """Yield a Game for each tick in which the snake of this name was alive.

    The file is a replay, or what Battlesnake's own engine writes with `-o`.
    Raise ValueError if the replay is damaged, or has no such snake.
    """
    names: dict[str, None] = {}  # a set that keeps its order
    with open(path, "rb") as file:
        try:
            for position in _read_positions(file):
                names |= dict.fromkeys(position.living)
                if name in position.living:
                    yield Game(position, name)
        except MistakeError as error:
            raise ValueError(f"{path}: {error}") from None
    if name not in names:
        raise ValueError(f"{path} has no snake {quote(name)}, only {one_of(names)}")


def _read_positions(file: BufferedIOBase) -> Iterator[Position]:
    deaths: dict[str, Cause] = {}  # since the last state
    for message in play_back_any(file):
        if isinstance(message, Header):  # one always comes first
            header = message
        elif isinstance(message, Death):
            deaths[message.name] = message.cause
        elif isinstance(message, State):
            position = position_of(message, header.rules, deaths)
            yield replace(position, tick_ms=header.move_ms or position.tick_ms)
            deaths = {}
