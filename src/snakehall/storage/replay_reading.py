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

_GZIP = 16 + zlib.MAX_WBITS
_UNPACKED_BYTES = 64 * 1024


class ReplaySummary(Struct, frozen=True):
    id: str
    room: str = ""
    ended_at: str = ""
    winners: tuple[str, ...] | None = None  # None until it has a result

    def without(self, removed: Collection[str]) -> "ReplaySummary":
        shown = (name for name in self.winners or () if name_key(name) not in removed)
        return msgspec.structs.replace(self, winners=self.winners and tuple(shown))


class _Header(Struct):
    room: str


async def pieces_of(read: Callable[[int], Awaitable[bytes]]) -> AsyncIterator[bytes]:
    start = 0
    while piece := await read(start):
        start += len(piece)
        yield piece


async def unpack_lines(pieces: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """Runs of whole lines. A damaged replay goes as far as it can."""
    member, rest = zlib.decompressobj(_GZIP), b""
    with suppress(zlib.error):
        async for packed in pieces:
            while True:
                text = member.decompress(packed, _UNPACKED_BYTES)
                packed = member.unconsumed_tail
                if member.eof:
                    packed, member = member.unused_data, zlib.decompressobj(_GZIP)
                lines, end, rest = (rest + text).rpartition(b"\n")
                if end:
                    yield lines + end
                if not (packed or text):
                    break
                await asyncio.sleep(0)


async def summarise(replay: StoredReplay, store: Store) -> ReplaySummary:
    room, winners = "", None
    with suppress(ValueError):
        async for lines in unpack_lines(pieces_of(partial(store.replay, replay.id))):
            room = room or msgspec.json.decode(lines.partition(b"\n")[0], type=_Header).room
            if (at := lines.find(b'{"type":"result"')) >= 0:
                result = msgspec.json.decode(lines[at : lines.index(b"\n", at)], type=Result)
                winners = tuple(each.name for each in result.standings if each.rank == 1)
    return ReplaySummary(replay.id, room, iso_time(replay.written_at), winners)
