"""The replay format: gzipped JSON lines. A header, then `native`'s state, deltas and events.

It is written in pieces, each a gzip member, so a crash costs only the last. After a crash the
header and a whole state come again.
"""

import gzip
import zlib
from collections.abc import Iterator
from typing import BinaryIO

import msgspec
from msgspec import Struct

from ..games.snake.rules import SnakeRules
from ..mistakes import MistakeError
from . import checks, deltas
from .state import Event, State

VERSION = 1
_MAX_LINE_BYTES = 16 << 20


class Header(Struct, frozen=True, omit_defaults=True, tag="replay"):
    version: int
    id: str
    room: str
    rules: SnakeRules
    # Such as "Semi-final, game 2". It must name no player, since a removed name would stay in it.
    title: str = ""


class _Versioned(Struct):
    """The one key that a header has in every version of the format."""

    version: int


_decode = msgspec.json.Decoder(Header | State | deltas.Delta | Event).decode


def read_lines(file: BinaryIO) -> Iterator[bytes]:
    """Yield a replay's lines, unpacked. Raise MistakeError where the file is damaged."""
    try:
        with gzip.open(file) as unpacked:
            while line := unpacked.readline(_MAX_LINE_BYTES):
                if not line.endswith(b"\n"):
                    raise MistakeError(
                        f"it has a line of over {_MAX_LINE_BYTES} bytes, or is cut short"
                    )
                yield line
    except (OSError, EOFError, zlib.error) as error:
        raise MistakeError(f"it is not a whole replay ({error})") from None


def play_back(file: BinaryIO) -> Iterator[Header | State | Event]:
    """Yield a replay's messages, the header first, and each delta as a whole state.

    Raise MistakeError at the first line that is wrong, or that no game could have written.
    """
    reader = _Reader()
    has_a_game = False
    for number, line in enumerate(read_lines(file), 1):
        try:
            message = reader.read(line)
        except (ValueError, RecursionError) as error:
            raise MistakeError(f"line {number} is not part of a replay ({error})") from None
        if isinstance(message, State):
            has_a_game = True
        yield message
    if not has_a_game:
        raise MistakeError("it holds no game")


class _Reader:
    """Reads each line in the light of the latest header and the latest state."""

    def __init__(self) -> None:
        self._rules: SnakeRules | None = None
        self._state: State | None = None

    def read(self, line: bytes) -> Header | State | Event:
        if self._rules is None:
            # The header of another version may not decode, so its version is read by itself.
            _check_version(msgspec.json.decode(line, type=_Versioned).version)
        message: Header | State | deltas.Delta | Event = _decode(line)
        checks.check_numbers(message)
        if isinstance(message, Header):
            self._begin(message)
            return message
        if self._rules is None:
            raise ValueError("no header")
        if isinstance(message, deltas.Delta):
            return self._apply(message)
        if isinstance(message, State):
            checks.check_state(message, self._rules)
            self._state = message
        return message

    def _begin(self, header: Header) -> None:
        _check_version(header.version)
        checks.check_rules(header.rules)
        self._rules = header.rules
        self._state = None  # it may have been on another board

    def _apply(self, delta: deltas.Delta) -> State:
        if self._state is None:
            raise ValueError("a delta before any state")
        self._state = deltas.apply(self._state, delta)
        checks.check_delta(delta, self._state)
        return self._state


def _check_version(version: int) -> None:
    if version != VERSION:
        raise MistakeError(f"it has format {version}, and this Snakehall reads {VERSION}")
