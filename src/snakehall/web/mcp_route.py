"""The route /mcp, which checks who is asking and then hands over to the MCP server.

The SDK takes over half a second to import, and much memory, so the first request loads it.
"""

import asyncio
import gc
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from ..tasks import Tasks
from ..wording.quoting import quote
from .site import Site, host_in, site_of, without_port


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
        # Other requests wait for the same future, so one that is cancelled must not cancel it.
        router = await asyncio.shield(self._router)
        await router(scope, receive, send)

    async def _run(self, router: asyncio.Future[ASGIApp]) -> None:
        """Run the MCP server until this is cancelled. If it fails, the next request restarts it."""
        try:
            app = await asyncio.to_thread(_load_mcp_app)
            gc.freeze()  # or every full collection would walk the SDK, in the middle of a tick
            async with app.router.lifespan_context(app):
                router.set_result(app.router)
                await asyncio.Event().wait()
        finally:
            self._router = None
            if not router.done():
                router.set_exception(HTTPException(503, "The MCP server could not start."))


def _load_mcp_app() -> Starlette:
    from .mcp import make_mcp_app

    return make_mcp_app()


def _check_origin(request: Request) -> None:
    """Refuse a web page that is not this server's own, as MCP's specification requires.

    A browser sends `Origin` with every POST, and an assistant sends none.
    """
    origin = request.headers.get("origin")
    if origin and not _is_own_origin(origin, request):
        raise HTTPException(
            403,
            f"Pages from {quote(origin)} may not use this MCP server. If that is this server's "
            "address, set it as public_url.",
        )


def _is_own_origin(origin: str, request: Request) -> bool:
    site = site_of(request)
    _, _, page_address = origin.lower().partition("://")
    if page_address == urlsplit(site.url).netloc.lower():
        return True
    if page_address != request.headers.get("host", "").lower():
        return False
    # Matching `Host` is not enough. In DNS rebinding, a stranger points a name of theirs at this
    # server, and the browser then puts that name in both headers.
    return _cannot_be_rebound(without_port(page_address), site)


def _cannot_be_rebound(host: str, site: Site) -> bool:
    """Tell whether `host` is an IP address, or a name whose meaning no stranger decides."""
    if _is_ip_address(host) or host.endswith(".localhost"):
        return True
    machine = socket.gethostname().lower()
    short_name, _, _ = machine.partition(".")
    configured = (site.host.lower(), host_in(site.url).lower())
    return host in ("localhost", machine, short_name, f"{short_name}.local", *configured)


def _is_ip_address(host: str) -> bool:
    try:
        ip_address(host.removeprefix("[").removesuffix("]"))
    except ValueError:
        return False
    return True
