"""Replays: their list, the page, what it plays, and the file itself."""

import gzip
import math
import re
from collections.abc import AsyncIterator

import msgspec
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from ..mistakes import MistakeError
from ..names import name_key
from ..quoting import quote
from ..runtime.messages import ListReplays, ReadReplay, Replays, Stored
from ..storage.replay_reading import pieces_of, unpack_lines
from .bodies import json_response
from .pages import page
from .room_requests import ask, gateway_of

_LISTED_IDS = 100
_PAGE = 10
_STRING = rb'"(?:[^"\\]|\\.)*"'
_NAMES = re.compile(rb'("name":|"winners":\[)((?:%s,?)+)' % _STRING)


async def _pieces(request: Request) -> AsyncIterator[bytes]:
    """Raises before the response has begun, if there is no such replay."""

    async def read(start: int) -> bytes:
        asked = ReadReplay(request.path_params["id"], start)
        return (await ask(gateway_of(request), asked, Stored)).items[0]

    await read(0)
    return pieces_of(read)


async def _public_lines(
    pieces: AsyncIterator[bytes], removed: frozenset[str]
) -> AsyncIterator[bytes]:
    """The snake of a removed name plays on, under a number."""
    stand_ins = {key: b'"(removed %d)"' % n for n, key in enumerate(sorted(removed), 1)}

    def hide(string: re.Match[bytes]) -> bytes:
        return stand_ins.get(name_key(msgspec.json.decode(string[0])), string[0])

    async for lines in unpack_lines(pieces):
        yield _NAMES.sub(lambda f: f[1] + re.sub(_STRING, hide, f[2]), lines) if removed else lines


async def replay_page(request: Request) -> Response:
    await _pieces(request)
    return page(request, "replay", id=request.path_params["id"])


async def replay_file(request: Request) -> Response:
    pieces = await _pieces(request)
    if removed := gateway_of(request).directory.removed:
        pieces = (gzip.compress(text, 1) async for text in _public_lines(pieces, removed))
    return StreamingResponse(pieces, media_type="application/gzip")


async def replay_lines(request: Request) -> Response:
    """Unpacked here, since browsers stop at the end of the first gzip member."""
    lines = _public_lines(await _pieces(request), gateway_of(request).directory.removed)
    return StreamingResponse(lines, media_type="application/jsonl")


async def replay_ids(request: Request) -> Response:
    listed = await ask(gateway_of(request), ListReplays(0, _LISTED_IDS, False), Replays)
    return json_response([each.id for each in listed.summaries])


async def replay_list(request: Request) -> Response:
    if not re.fullmatch(r"[1-9][0-9]{0,8}", asked := request.query_params.get("page", "1")):
        raise MistakeError(f"page must be a whole number from 1, not {quote(asked)}.")
    listed = await ask(
        gateway_of(request), ListReplays((int(asked) - 1) * _PAGE, _PAGE, True), Replays
    )
    return json_response({"pages": math.ceil(listed.total / _PAGE), "replays": listed.summaries})


ROUTES = [
    Route("/replay/{id}", replay_page),
    Route("/api/replays", replay_ids),
    Route("/api/replays.json", replay_list),
    Route("/api/replays/{id}.jsonl.gz", replay_file),
    Route("/api/replays/{id}.jsonl", replay_lines),
]
