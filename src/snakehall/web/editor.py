"""/code, and its files. The server never runs what is written there."""

import gzip
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response, StreamingResponse
from starlette.routing import Route

from ..brains.house_bots import HOUSE_BOTS
from ..editor import files
from ..rooms.contest.rules import CONTEST_PRESETS
from .pages import page
from .static_files import media_type_of


async def editor_page(request: Request) -> Response:
    if not (folders := files.folders()):
        raise HTTPException(503, files.MISSING)
    return page(
        request,
        "code",
        folders=folders,
        download_bytes=files.download_bytes(),
        examples=files.examples(),
        presets=list(CONTEST_PRESETS),
        house_bots=HOUSE_BOTS,
    )


async def library(request: Request) -> Response:
    """Its address has its version, so it is cached for good."""
    if not (path := files.libraries().get(address := request.path_params["address"])):
        raise HTTPException(404, "The editor has no such file.")
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("accept-encoding", ""):
        return FileResponse(
            path, 200, headers | {"Content-Encoding": "gzip"}, media_type_of(address)
        )
    return StreamingResponse(_unpacked(path), 200, headers, media_type_of(address))


def _unpacked(path: Path) -> Iterator[bytes]:
    with gzip.open(path) as file:
        yield from iter(partial(file.read, 1 << 16), b"")


async def own_python(request: Request) -> Response:
    return Response(files.own_python(), 200, {"Cache-Control": "no-cache"}, "application/zip")


ROUTES = [
    Route("/code", editor_page),
    Route("/code/snakehall.zip", own_python),
    Route("/code/{address:path}", library),
]
