"""The pages' own scripts, styles and pictures."""

import hashlib
import os
from functools import lru_cache
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.staticfiles import NotModifiedResponse, PathLike, StaticFiles
from starlette.types import Scope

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
_KEPT_FILES = 512  # several times as many as there are


def media_type_of(name: str) -> str:
    _, extension = os.path.splitext(name)
    return _MEDIA_TYPES.get(extension, "text/plain; charset=utf-8")


class OwnFiles(StaticFiles):
    """Serves /static, with the headers that the pages depend on."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Content-Type"] = media_type_of(path)
        response.headers["Content-Security-Policy"] = _WORKERS_POLICY
        # Browsers ask again each time, so after an upgrade no page mixes old and new modules.
        response.headers["Cache-Control"] = "no-cache"
        return response

    def file_response(
        self, full_path: PathLike, stat_result: os.stat_result, scope: Scope, status_code: int = 200
    ) -> Response:
        """Answer from memory. A page has dozens of small files, and each read takes a thread."""
        content, tag = _read(Path(full_path), stat_result.st_mtime_ns, stat_result.st_size)
        response = Response(content, status_code, {"ETag": tag})
        if self.is_not_modified(response.headers, Headers(scope=scope)):
            return NotModifiedResponse(response.headers)
        return response


@lru_cache(_KEPT_FILES)
def _read(path: Path, _changed_at_ns: int, _size: int) -> tuple[bytes, str]:
    """Return a file's content and its ETag. A file with a new time or size is read again."""
    content = path.read_bytes()
    return content, f'"{hashlib.sha256(content).hexdigest()[:32]}"'
