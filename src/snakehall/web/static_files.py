"""The pages' own scripts, styles and pictures."""

import os

from starlette.responses import Response
from starlette.staticfiles import StaticFiles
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
