"""Reading a stored replay a piece at a time, so that its size costs no memory and no tick."""

import asyncio
import zlib
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ..names import name_key
from ..results import Result
from .casts import Header, headers_in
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


class Outline(NamedTuple):
    """What one reading of a whole replay finds."""

    summary: ReplaySummary  # with the names that were played under
    last_cast: dict[str, str]  # the id of each member in its result, by the name that she has there
    names: dict[str, list[str]]  # all that each member was played under, by id

    def summary_now(self, present: Mapping[str, str], removed: Collection[str]) -> ReplaySummary:
        """Return the summary with the members' `present` names, and none that has been removed."""
        summary = self.summary
        if summary.winners is None:
            return summary

        def named_now(names: tuple[str, ...]) -> list[str]:
            return [present.get(self.last_cast.get(name, ""), name) for name in names]

        winners = [name for name in named_now(summary.winners) if name_key(name) not in removed]
        opponents = [
            "(removed)" if name_key(name) in removed else name
            for name in sorted(named_now(summary.opponents))
        ]
        return replace(summary, winners=tuple(winners), opponents=tuple(opponents))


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


async def outline(replay: StoredReplay, store: Store) -> Outline:
    """Find a replay's room, title and players, or as much as can be found in a damaged one."""
    header = Header(room="")
    names: dict[str, list[str]] = {}
    winners = None
    opponents: tuple[str, ...] = ()
    pieces = pieces_of(partial(store.replay, replay.id))
    with suppress(ValueError):
        async for lines in unpack_lines(pieces):
            for header in headers_in(lines):
                for role in header.cast:
                    played_as = names.setdefault(role.id, [role.name])
                    if played_as[-1] != role.name:
                        played_as.append(role.name)
            if result := _find_result(lines):
                winners = tuple(placing.name for placing in result.standings if placing.rank == 1)
                if header.title:
                    opponents = tuple(placing.name for placing in result.standings)
    ended_at = iso_time(replay.written_at)
    summary = ReplaySummary(replay.id, header.room, ended_at, winners, header.title, opponents)
    return Outline(summary, {role.name: role.id for role in header.cast}, names)


def _find_result(lines: bytes) -> Result | None:
    """Decode the result among these lines, if there is one, without decoding the others."""
    start = lines.find(_RESULT_START)
    if start < 0:
        return None
    end = lines.index(b"\n", start)
    return msgspec.json.decode(lines[start:end], type=Result)
