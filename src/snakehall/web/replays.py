"""Replays: their list, the page, what it plays, and the file itself."""

import gzip
import math
import re
from collections.abc import AsyncIterator

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from ..mistakes import MistakeError
from ..runtime.messages import Cast, ListReplays, ReadCast, ReadReplay, Replays, Stored
from ..storage.casts import Recasting
from ..storage.replay_reading import pieces_of, unpack_lines
from ..wording.quoting import quote
from .bodies import json_response
from .pages import page
from .room_requests import ask, gateway_of

_LISTED_IDS = 100
_REPLAYS_PER_PAGE = 10
_PAGE_NUMBER = re.compile(r"[1-9][0-9]{0,8}")


async def _open_replay(request: Request) -> AsyncIterator[bytes]:
    """Return the replay's file in pieces, or raise a 404 if there is no such replay."""

    async def read(start: int) -> bytes:
        stored = await ask(
            gateway_of(request), ReadReplay(request.path_params["id"], start), Stored
        )
        return stored.items[0]

    await read(0)  # once the response has begun, it is too late for a 404
    return pieces_of(read)


async def _recasting(request: Request) -> Recasting | None:
    """Return what brings the replay's names up to date, or None if they need no change."""
    gateway = gateway_of(request)
    cast = await ask(gateway, ReadCast(request.path_params["id"]), Cast)
    removed = gateway.directory.removed
    return Recasting(cast.present_names, removed) if cast.present_names or removed else None


async def replay_page(request: Request) -> Response:
    await _open_replay(request)
    return page(request, "replay", id=request.path_params["id"])


async def replay_file(request: Request) -> Response:
    pieces = await _open_replay(request)
    if recasting := await _recasting(request):
        public = recasting.rewrite(unpack_lines(pieces))
        pieces = (gzip.compress(lines, compresslevel=1) async for lines in public)
    return StreamingResponse(pieces, media_type="application/gzip")


async def replay_lines(request: Request) -> Response:
    """Send a replay unpacked, since browsers stop at the end of the first gzip member."""
    lines = unpack_lines(await _open_replay(request))
    if recasting := await _recasting(request):
        lines = recasting.rewrite(lines)
    return StreamingResponse(lines, media_type="application/jsonl")


async def replay_ids(request: Request) -> Response:
    newest = ListReplays(start=0, most=_LISTED_IDS, described=False)
    listed = await ask(gateway_of(request), newest, Replays)
    return json_response([summary.id for summary in listed.summaries])


async def replay_list(request: Request) -> Response:
    number = request.query_params.get("page", "1")
    if not _PAGE_NUMBER.fullmatch(number):
        raise MistakeError(f"page must be a whole number from 1, not {quote(number)}.")
    start = (int(number) - 1) * _REPLAYS_PER_PAGE
    one_page = ListReplays(start=start, most=_REPLAYS_PER_PAGE, described=True)
    listed = await ask(gateway_of(request), one_page, Replays)
    pages = math.ceil(listed.total / _REPLAYS_PER_PAGE)
    return json_response({"pages": pages, "replays": listed.summaries})


ROUTES = [
    Route("/replay/{id}", replay_page),
    Route("/api/replays", replay_ids),
    Route("/api/replays.json", replay_list),
    Route("/api/replays/{id}.jsonl.gz", replay_file),
    Route("/api/replays/{id}.jsonl", replay_lines),
]
