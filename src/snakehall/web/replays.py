"""Replays: the page, what it plays, and the file itself."""

import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from ..mistakes import MistakeError
from ..rooms.snake.replays import read_lines
from ..runtime.messages import ListReplays, ReadReplay, Stored
from .bodies import json_response
from .pages import page
from .room_requests import ask, gateway_of

_LISTED = 100


async def _read(request: Request) -> bytes:
    return (await ask(gateway_of(request), ReadReplay(request.path_params["id"]), Stored)).items[0]


async def replay_page(request: Request) -> Response:
    await _read(request)
    return page("replay", id=request.path_params["id"])


async def replay_file(request: Request) -> Response:
    return Response(await _read(request), media_type="application/gzip")


async def replay_lines(request: Request) -> Response:
    """Unpacked here, since browsers stop at the end of the first gzip member."""
    lines = read_lines(io.BytesIO(await _read(request)))

    def chunks() -> Iterator[bytes]:
        with suppress(MistakeError):  # a damaged replay plays as far as it goes
            while chunk := b"".join(islice(lines, 100)):
                yield chunk

    return StreamingResponse(chunks(), media_type="application/jsonl")


async def replay_ids(request: Request) -> Response:
    ids = await ask(gateway_of(request), ListReplays(_LISTED), Stored)
    return json_response([id.decode() for id in ids.items])


ROUTES = [
    Route("/replay/{id}", replay_page),
    Route("/api/replays", replay_ids),
    Route("/api/replays/{id}.jsonl.gz", replay_file),
    Route("/api/replays/{id}.jsonl", replay_lines),
]
