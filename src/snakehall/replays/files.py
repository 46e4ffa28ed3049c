"""The replay format: gzipped JSON lines. A header, then `native`'s state, deltas and events.

It is written in pieces, each a gzip member, so a crash costs only the last. The header and a
whole state come again after a crash, and whenever the cast changes.
"""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec
from msgspec import Struct

from ..games.snake.rules import SnakeRules
from ..mistakes import MistakeError
from . import checks, deltas
from .state import Event, State

VERSION = 1
_MAX_LINE_BYTES = 16 << 20
_GZIP_MAGIC = b"\x1f\x8b"


class CastMember(Struct, frozen=True):
    """Whose a name is, so that a server can show her present name in its place."""

    name: str
    id: str


class Header(Struct, frozen=True, omit_defaults=True, tag="replay"):
    version: int
    id: str
    room: str
    rules: SnakeRules
    # Such as "Semi-final, game 2". It must name no player, since a removed name would stay in it.
    title: str = ""
    cast: tuple[CastMember, ...] = ()  # it holds until the next header
    move_ms: int = 0  # the time that players had for a move, where that was not a tick


class _Versioned(Struct):
    """The one key that a header has in every version of the format."""

    version: int


_decode = msgspec.json.Decoder(Header | State | deltas.Delta | Event).decode


class Line(NamedTuple):
    number: int
    text: bytes


def pack(messages: Iterable[Struct]) -> bytes:
    """Return a whole replay as its file. The same game always gives the same bytes."""
    return gzip.compress(msgspec.json.Encoder().encode_lines(messages), compresslevel=6, mtime=0)


def read_lines(file: io.BufferedIOBase) -> Iterator[Line]:
    """Yield the lines that are not blank, gzipped or not. Raise MistakeError at any damage."""
    buffered = io.BufferedReader(file)
    is_packed = buffered.peek().startswith(_GZIP_MAGIC)
    number = 1
    try:
        with gzip.open(buffered) if is_packed else buffered as unpacked:
            while text := unpacked.readline(_MAX_LINE_BYTES + 1):
                if len(text) > _MAX_LINE_BYTES:
                    raise MistakeError(f"line {number} has over {_MAX_LINE_BYTES} bytes")
                text = text.removeprefix(codecs.BOM_UTF8)
                if text.strip():
                    yield Line(number, text)
                number += 1
    except (OSError, EOFError, zlib.error) as error:
        raise MistakeError(
            f"it is not a whole replay, and breaks off at line {number} ({error})"
        ) from None


def play_back(file: io.BufferedIOBase) -> Iterator[Header | State | Event]:
    """Yield a replay's messages, the header first, and each delta as a whole state.

    Raise MistakeError at the first line that is wrong, or that no game could have written.
    """
    return play_lines(read_lines(file))


def play_lines(lines: Iterable[Line]) -> Iterator[Header | State | Event]:
    reader = _Reader()
    has_a_game = False
    for number, line in lines:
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
