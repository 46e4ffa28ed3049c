"""The pages' own scripts, styles and pictures."""

import os

from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

# Not Python's table, which on Windows is the registry's, and may call a script plain text.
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
    return _MEDIA_TYPES.get(os.path.splitext(name)[1], "text/plain; charset=utf-8")


class OwnFiles(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Content-Type"] = media_type_of(path)
        response.headers["Content-Security-Policy"] = _WORKERS_POLICY
        # Asked for again each time, so that after an upgrade no page mixes old and new modules.
        response.headers["Cache-Control"] = "no-cache"
        return response
