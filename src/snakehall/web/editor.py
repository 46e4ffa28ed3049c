"""The page at /code, and its files."""

import gzip
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from ..brains.house_bots import HOUSE_BOTS
from ..editor import files
from ..rooms.contest.rules import CONTEST_PRESETS
from .challenges import as_the_page_shows_them
from .pages import page
from .static_files import CACHED_FOR_GOOD, media_type_of

_CHUNK_BYTES = 64 * 1024
_LICENCES = Path(__file__).parents[1] / "licences"


async def editor_page(request: Request) -> Response:
    folders = files.folders()
    if not folders:
        raise HTTPException(503, files.MISSING)
    return page(
        request,
        "code",
        folders=folders,
        download_bytes=files.download_bytes(),
        starter=files.starter(),
        examples=files.examples(),
        challenges=as_the_page_shows_them(),
        presets=list(CONTEST_PRESETS),
        house_bots=HOUSE_BOTS,
    )


async def library(request: Request) -> Response:
    """Serve a file of Pyodide's or CodeMirror's, which is stored gzipped."""
    address = request.path_params["address"]
    path = files.libraries().get(address)
    if path is None:
        raise HTTPException(404, "The editor has no such file.")
    media_type = media_type_of(address)
    headers = {"Cache-Control": CACHED_FOR_GOOD, "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("accept-encoding", ""):
        headers["Content-Encoding"] = "gzip"
        return FileResponse(path, headers=headers, media_type=media_type)
    return StreamingResponse(_unpack(path), headers=headers, media_type=media_type)


def _unpack(path: Path) -> Iterator[bytes]:
    with gzip.open(path) as file:
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk


async def own_python(request: Request) -> Response:
    """Serve the part of Snakehall that runs in the browser, as a zip file."""
    headers = {"Cache-Control": "no-cache"}
    return Response(files.own_python(), headers=headers, media_type="application/zip")


async def notices(request: Request) -> Response:
    """Serve the licences of others' work in the editor and the sandbox."""
    return PlainTextResponse(_join_licences(), headers={"Cache-Control": "no-cache"})


@cache
def _join_licences() -> str:
    """Return the index, and then each text under the file name that the index gives it."""
    index = _LICENCES / "INDEX.txt"
    rule = "=" * 80
    parts = [index.read_text("utf-8")]
    for path in sorted(_LICENCES.glob("*.txt")):
        if path != index:
            parts.append(f"{rule}\n{path.name}\n{rule}")
            parts.append(path.read_text("utf-8"))
    return "\n\n".join(parts)


ROUTES = [
    Route("/code", editor_page),
    Route("/code/snakehall.zip", own_python),
    Route("/code/NOTICES.txt", notices),
    Route("/code/{address:path}", library),
]
