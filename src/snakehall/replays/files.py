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
from . import deltas
from .state import Event, State

VERSION = 1
_MAX_LINE_BYTES = 16 << 20


class Header(Struct, frozen=True, tag="replay"):
    version: int
    id: str
    room: str
    rules: SnakeRules


class _Versioned(Struct):
    version: int


_decode = msgspec.json.Decoder(Header | State | deltas.Delta | Event).decode


def read_lines(file: BinaryIO) -> Iterator[bytes]:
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


def _check_version(line: bytes) -> None:
    if (found := msgspec.json.decode(line, type=_Versioned).version) != VERSION:
        raise MistakeError(f"it has format {found}, and this Snakehall reads {VERSION}")


def play_back(file: BinaryIO) -> Iterator[Header | State | Event]:
    """The header first, and deltas as whole states. Raises MistakeError where the file is wrong."""
    state: State | None = None
    number = 0
    for number, line in enumerate(read_lines(file), 1):
        try:
            if number == 1:
                _check_version(line)
            message = _decode(line)
            if number == 1 and not isinstance(message, Header):
                raise ValueError("no header")
            if isinstance(message, deltas.Delta):
                if state is None:
                    raise ValueError("a delta before any state")
                message = deltas.apply(state, message)
        except (ValueError, RecursionError) as error:
            raise MistakeError(f"line {number} is not part of a replay ({error})") from None
        if isinstance(message, State):
            state = message
        yield message
    if state is None:
        raise MistakeError("it holds no game")
