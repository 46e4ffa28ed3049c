"""A gateway and the web app, listening on the ports."""

import asyncio
import gc
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from functools import partial

import uvicorn

from ..backplane.interface import Backplane
from ..clock import Clock
from ..gateway.gateway import Gateway
from ..gateway.http import HttpConnection
from ..gateway.tcp import TcpConnection
from ..gateway.websocket import WebSocketConnection
from ..protocols import PROTOCOLS
from ..tasks import keep_running
from ..web.app import make_app
from ..web.site import ExtraPort, Site
from .config import Config
from .ports import BACKLOG, Ports, lan_host, port_of


class _WebServer(uvicorn.Server):
    """Says when it is listening, and leaves signals to us."""

    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self.listening = asyncio.Event()

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self.listening.set()

    async def main_loop(self) -> None:
        await keep_running("the web server", super().main_loop)


def describe_site(config: Config, ports: Ports) -> Site:
    extra_ports = tuple(
        ExtraPort(PROTOCOLS[at.protocol], at.port, at.room) for at in ports.listeners
    )
    server = config.server
    return Site(
        lan_host(server.host), port_of(ports.main), extra_ports, server.public_url.rstrip("/")
    )


@asynccontextmanager
async def open_front(
    config: Config, ports: Ports, backplane: Backplane, clock: Clock, token: str
) -> AsyncIterator[Gateway]:
    """Serves while the context lasts, then says goodbye to every client."""
    gateway = Gateway(backplane, config.server, clock)
    site = describe_site(config, ports)
    web = _WebServer(
        uvicorn.Config(
            make_app(gateway, site, token),
            http=partial(HttpConnection, gateway),  # type: ignore[arg-type]
            ws=partial(WebSocketConnection, gateway, site.route, PROTOCOLS["native"]),  # type: ignore[arg-type]
            backlog=BACKLOG,
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            timeout_graceful_shutdown=3,
        )
    )
    web_sockets = [ports.main, *filter(None, [ports.health])]
    async with AsyncExitStack() as stack:
        await backplane.start(gateway)
        stack.push_async_callback(backplane.stop)
        tcp_servers = []
        for listener, listening in ports.listeners.items():
            wire = PROTOCOLS[listener.protocol]
            if wire.websocket:
                web_sockets.append(listening)
            else:
                connect = partial(TcpConnection, gateway, wire, listener.room)
                loop = asyncio.get_running_loop()
                tcp_servers.append(
                    await loop.create_server(connect, sock=listening, backlog=BACKLOG)
                )
        # Last, so that /health answers only once every port does.
        serving = asyncio.create_task(web.serve(web_sockets))
        serving.add_done_callback(lambda _: web.listening.set())
        await web.listening.wait()
        # Otherwise every full collection would walk all of the libraries, in the middle of a tick.
        gc.freeze()
        try:
            if not serving.done():
                yield gateway
        finally:
            for server in tcp_servers:
                server.close()
            gateway.stop()
            web.should_exit = True
            await serving
