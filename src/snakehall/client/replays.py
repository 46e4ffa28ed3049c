"""A replay file, as a brain would have seen it."""

import os
from collections.abc import Iterator

from ..brains.game import Game
from ..games.snake.causes import Cause
from ..mistakes import MistakeError
from ..quoting import quote
from ..replays.files import Header, play_back
from ..replays.snapshot import position_of
from ..replays.state import Death, State
from ..suggestions import one_of


def read_replay(path: str | os.PathLike[str], name: str) -> Iterator[Game]:
    """Each tick in which that snake was alive. Raises ValueError if it is not in the replay."""
    names: dict[str, None] = {}
    deaths: dict[str, Cause] = {}
    with open(path, "rb") as file:
        try:
            for message in play_back(file):
                if isinstance(message, Header):
                    rules = message.rules
                elif isinstance(message, Death):
                    deaths[message.name] = message.cause
                elif isinstance(message, State):
                    position, deaths = position_of(message, rules, deaths), {}
                    names |= dict.fromkeys(position.living)
                    if name in position.living:
                        yield Game(position, name)
        except MistakeError as error:
            raise ValueError(f"{path}: {error}") from None
    if name not in names:
        raise ValueError(f"{path} has no snake {quote(name)}, only {one_of(names)}")
