"""Playing back a file that someone has given us: a replay of ours, or a game of Battlesnake's."""

from collections.abc import Iterator
from io import BufferedIOBase
from itertools import chain, islice

import msgspec

from . import battlesnake_file
from .battlesnake_file import Vanished, Verdict
from .files import Header, play_lines, read_lines
from .state import Event, State


def play_back_any(file: BufferedIOBase) -> Iterator[Header | State | Event | Vanished | Verdict]:
    """Yield a file's messages, a header first. Raise MistakeError where it is damaged."""
    lines = read_lines(file)
    first = list(islice(lines, 1))
    if first and _is_battlesnakes(first[0].text):
        yield from battlesnake_file.play_lines(chain(first, lines))
    else:
        yield from play_lines(chain(first, lines))


def _is_battlesnakes(first_line: bytes) -> bool:
    try:
        keys = msgspec.json.decode(first_line, type=dict[str, msgspec.Raw])
    except (ValueError, RecursionError):
        return False
    return "ruleset" in keys or "board" in keys
