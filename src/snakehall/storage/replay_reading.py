"""Reading a stored replay a piece at a time, so that its size costs no memory and no tick."""

import asyncio
import zlib
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import suppress
from functools import partial

import msgspec
from msgspec import Struct

from ..names import name_key
from ..results import Result
from .store import Store, StoredReplay, iso_time

_GZIP = 16 + zlib.MAX_WBITS  # how zlib is told to expect gzip's header
_UNPACKED_BYTES = 64 * 1024
_RESULT_START = b'{"type":"result"'


class ReplaySummary(Struct, frozen=True):
    id: str
    room: str = ""
    ended_at: str = ""
    winners: tuple[str, ...] | None = None  # None until it has a result
    title: str = ""
    opponents: tuple[str, ...] = ()  # only of a game with a title, since a round may have hundreds

    def without(self, removed: Collection[str]) -> "ReplaySummary":
        """Return the summary without the names that the host has removed."""
        if self.winners is None:
            return self
        winners = tuple(name for name in self.winners if name_key(name) not in removed)
        opponents = tuple(
            "(removed)" if name_key(name) in removed else name for name in self.opponents
        )
        return msgspec.structs.replace(self, winners=winners, opponents=opponents)


class _Header(Struct):
    room: str
    title: str = ""


async def pieces_of(read: Callable[[int], Awaitable[bytes]]) -> AsyncIterator[bytes]:
    """Yield a whole replay, given a function that reads one piece from an offset."""
    start = 0
    while piece := await read(start):
        start += len(piece)
        yield piece


async def unpack_lines(pieces: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """Yield a replay's text in runs of whole lines. A damaged replay goes as far as it can.

    A replay is one gzip member after another, and a piece may end anywhere in one.
    """
    member = zlib.decompressobj(_GZIP)
    unfinished_line = b""
    with suppress(zlib.error):
        async for packed in pieces:
            while True:
                text = member.decompress(packed, _UNPACKED_BYTES)
                if member.eof:
                    packed = member.unused_data
                    member = zlib.decompressobj(_GZIP)
                else:
                    packed = member.unconsumed_tail
                lines, newline, unfinished_line = (unfinished_line + text).rpartition(b"\n")
                if newline:
                    yield lines + newline
                if not packed and not text:
                    break
                await asyncio.sleep(0)  # let the ticks run


async def summarise(replay: StoredReplay, store: Store) -> ReplaySummary:
    """Find a replay's room, title and players, or as much as can be found in a damaged one."""
    header = _Header(room="")
    winners = None
    opponents: tuple[str, ...] = ()
    pieces = pieces_of(partial(store.replay, replay.id))
    with suppress(ValueError):
        async for lines in unpack_lines(pieces):
            if not header.room:
                first_line, _, _ = lines.partition(b"\n")
                header = msgspec.json.decode(first_line, type=_Header)
            if result := _find_result(lines):
                winners = tuple(placing.name for placing in result.standings if placing.rank == 1)
                if header.title:
                    opponents = tuple(sorted(placing.name for placing in result.standings))
    ended_at = iso_time(replay.written_at)
    return ReplaySummary(replay.id, header.room, ended_at, winners, header.title, opponents)


def _find_result(lines: bytes) -> Result | None:
    """Decode the result among these lines, if there is one, without decoding the others."""
    start = lines.find(_RESULT_START)
    if start < 0:
        return None
    end = lines.index(b"\n", start)
    return msgspec.json.decode(lines[start:end], type=Result)
