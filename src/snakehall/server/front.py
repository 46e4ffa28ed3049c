"""A gateway and the web app, listening on the ports."""

import asyncio
import gc
import socket
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

import uvicorn

from ..backplane.interface import Backplane
from ..clock import Clock
from ..gateway.gateway import Gateway
from ..gateway.http import HttpConnection
from ..gateway.tcp import TcpConnection
from ..gateway.websocket import WebSocketConnection
from ..protocols import PROTOCOLS
from ..web.app import make_app
from ..web.site import ExtraPort, Site
from .config import Config
from .ports import BACKLOG, Ports, lan_host, port_of
from .web_server import GRACEFUL_SHUTDOWN_S, WebServer


def describe_site(config: Config, ports: Ports) -> Site:
    extra_ports = tuple(
        ExtraPort(PROTOCOLS[listener.protocol], listener.port, listener.room)
        for listener in ports.listeners
    )
    return Site(
        host=lan_host(config.server.host),
        port=port_of(ports.main),
        extra_ports=extra_ports,
        public_url=config.server.public_url.rstrip("/"),
    )


@asynccontextmanager
async def open_front(
    config: Config, ports: Ports, backplane: Backplane, clock: Clock, token: str, data: Path | None
) -> AsyncIterator[Gateway]:
    """Serve while the context lasts, then say goodbye to every client."""
    gateway = Gateway(backplane, config.server, clock)
    web = _make_web_server(gateway, describe_site(config, ports), token, data)
    async with AsyncExitStack() as stack:
        await backplane.start(gateway)
        stack.push_async_callback(backplane.stop)
        tcp_servers = await _serve_tcp_ports(gateway, ports)
        # The web server starts last, so that /health answers only once every port does.
        serving = asyncio.create_task(web.serve(_web_sockets(ports)))
        serving.add_done_callback(lambda _: web.listening.set())  # it may fail to start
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


def _make_web_server(gateway: Gateway, site: Site, token: str, data: Path | None) -> WebServer:
    # uvicorn's types ask for classes, but it only ever calls these.
    make_http: Any = partial(HttpConnection, gateway)
    make_websocket: Any = partial(WebSocketConnection, gateway, site.route, PROTOCOLS["native"])
    config = uvicorn.Config(
        make_app(gateway, site, token, data),
        http=make_http,
        ws=make_websocket,
        backlog=BACKLOG,
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_graceful_shutdown=GRACEFUL_SHUTDOWN_S,
    )
    return WebServer(config)


def _web_sockets(ports: Ports) -> list[socket.socket]:
    """Return the sockets on which a client begins with HTTP."""
    sockets = [ports.main]
    if ports.health:
        sockets.append(ports.health)
    for listener, listening in ports.listeners.items():
        if PROTOCOLS[listener.protocol].websocket:
            sockets.append(listening)
    return sockets


async def _serve_tcp_ports(gateway: Gateway, ports: Ports) -> list[asyncio.Server]:
    """Start accepting on the ports whose protocols run on bare TCP."""
    loop = asyncio.get_running_loop()
    servers = []
    for listener, listening in ports.listeners.items():
        wire = PROTOCOLS[listener.protocol]
        if not wire.websocket:
            connect = partial(TcpConnection, gateway, wire, listener.room)
            servers.append(await loop.create_server(connect, sock=listening, backlog=BACKLOG))
    return servers
