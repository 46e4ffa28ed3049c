"""/mcp. The SDK takes over half a second to import and much memory, so it waits for a request."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from ..quoting import quote
from ..tasks import Tasks
from .site import site_of


class McpRoute:
    def __init__(self) -> None:
        self._router: asyncio.Future[ASGIApp] | None = None
        self._tasks = Tasks()

    @asynccontextmanager
    async def lifespan(self, app: object) -> AsyncIterator[None]:
        yield
        await self._tasks.cancel()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        _check_origin(Request(scope))
        if not self._router:
            self._router = asyncio.get_running_loop().create_future()
            self._tasks.start("the MCP server", self._run(self._router))
        await (await asyncio.shield(self._router))(scope, receive, send)

    async def _run(self, router: asyncio.Future[ASGIApp]) -> None:
        """If it fails, the next request starts it again."""
        try:
            app = await asyncio.to_thread(lambda: import_module(".mcp", __package__).make_mcp_app())
            gc.freeze()  # or every full collection would walk the SDK, in the middle of a tick
            async with app.router.lifespan_context(app):
                router.set_result(app.router)
                await asyncio.Event().wait()
        finally:
            self._router = None
            if not router.done():
                router.set_exception(HTTPException(503, "The MCP server could not start."))


def _check_origin(request: Request) -> None:
    """As MCP's transport specification requires. Only a browser sends one."""
    ours = request.headers.get("host"), urlsplit(site_of(request).url).netloc
    if (origin := request.headers.get("origin")) and origin.partition("://")[2] not in ours:
        raise HTTPException(403, f"Pages from {quote(origin)} may not use this MCP server.")
