"""The pages' own scripts, styles and pictures.

A page has dozens of them. Their addresses share one version, which changes when any file does. So a
browser fetches each file once, and a page that it loads after an upgrade has only new ones.
"""

import hashlib
import os
from functools import cache
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

STATIC = Path(__file__).with_name("static")
# This is for a file whose address has its version in it, so that what is there never changes.
CACHED_FOR_GOOD = "public, max-age=31536000, immutable"

# Python's own table is not used. On Windows it is the registry's, which may call a script text.
_MEDIA_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".mjs": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
    ".zip": "application/zip",
}
# A worker has the policy of its script, not of its page.
_WORKERS_POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"


def media_type_of(name: str) -> str:
    _, extension = os.path.splitext(name)
    return _MEDIA_TYPES.get(extension, "text/plain; charset=utf-8")


@cache
def _contents() -> dict[str, bytes]:
    """Return every file by its path, such as "common/site.css"."""
    files = (path for path in sorted(STATIC.rglob("*")) if path.is_file())
    return {path.relative_to(STATIC).as_posix(): path.read_bytes() for path in files}


@cache
def static_folder() -> str:
    """Return the address of today's files, such as "/static/3fa94c0b7d21"."""
    # A browser keeps the headers with each file, so they count too.
    digest = hashlib.sha256(f"{_WORKERS_POLICY} {_MEDIA_TYPES}".encode())
    for path, content in _contents().items():
        digest.update(f"{path} {len(content)} ".encode())
        digest.update(content)
    return f"/static/{digest.hexdigest()[:12]}"


async def own_file(request: Request) -> Response:
    """Serve a file. A tab from before an upgrade gets today's too, but must not keep it."""
    path = request.path_params["path"]
    content = _contents().get(path)
    if content is None:
        raise HTTPException(404, "The pages have no such file.")
    is_current = request.scope["path"] == f"{static_folder()}/{path}"
    headers = {
        "Cache-Control": CACHED_FOR_GOOD if is_current else "no-store",
        "Content-Security-Policy": _WORKERS_POLICY,
    }
    return Response(content, headers=headers, media_type=media_type_of(path))


ROUTES = [Route("/static/{version}/{path:path}", own_file)]
