"""Where this server can be reached."""

import re
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlsplit

from starlette.requests import Request

from ..protocols import PROTOCOLS
from ..protocols.wire import Wire

_HOST = re.compile(r"([A-Za-z0-9][A-Za-z0-9.-]{0,252}|\[[0-9A-Fa-f:.]{2,45}\])(:[0-9]{1,5})?")
_THIS_MACHINE = re.compile(r"(.*\.)?localhost|127\.[0-9.]+|0\.0\.0\.0|\[::1?\]", re.IGNORECASE)


class ExtraPort(NamedTuple):
    """A port besides the main one."""

    wire: Wire
    port: int
    room: str


@dataclass(frozen=True)
class Site:
    host: str
    port: int
    extra_ports: tuple[ExtraPort, ...]
    public_url: str = ""

    @property
    def url(self) -> str:
        return self.public_url or f"http://{self.host}:{self.port}"

    @property
    def prefix(self) -> str:
        """The path under which a proxy serves the hall. Every link starts with it."""
        return urlsplit(self.public_url).path

    def own_path(self, path: str) -> str:
        """The proxy may pass the prefix on, or strip it."""
        return (
            (path.removeprefix(self.prefix) or "/")
            if f"{path}/".startswith(f"{self.prefix}/")
            else path
        )

    def url_for(self, request: Request) -> str:
        """The address to show whoever sent this request: one that others can use too.

        It ends up in pages and in source code, so a `Host` is used only if it is plainly one.
        """
        host = _HOST.fullmatch(request.headers.get("host", ""))
        if self.public_url or not host or _THIS_MACHINE.fullmatch(host[1]):
            return self.url
        if host[2] in [f":{d.port}" for d in self.extra_ports]:
            return f"http://{host[1]}:{self.port}"
        # Anyone can send this header, but it changes only what they themselves are shown.
        secure = request.headers.get("x-forwarded-proto") == "https"
        return f"{'https' if secure else 'http'}://{host[0]}"

    def route(self, port: int, path: str) -> tuple[Wire, str] | str:
        """The protocol and room of a WebSocket address, or what to try instead."""
        for extra in self.extra_ports:
            if extra.port == port:
                return extra.wire, extra.room
        if port == self.port and self.own_path(path) == "/":
            return PROTOCOLS["oxidar"], "main"
        if port == self.port and "/ws/" in path:
            return PROTOCOLS["native"], path.partition("/ws/")[2].rstrip("/")
        return f"On port {self.port}, connect to /ws/main for JSON, or to / for Oxidar's protocol."

    def addresses(self, room: str, url: str) -> list[tuple[str, str]]:
        """Each way into a room, as (protocol, address), for someone who reached us at `url`."""
        base = "ws" + url.removeprefix("http")
        host = host_in(url)
        found = [("native", f"{base}/ws/{room}")]
        if room == "main":
            found.append(("oxidar", f"{base}/"))
        for wire, port, port_room in self.extra_ports:
            if port_room == room:
                found.append((wire.name, f"{'ws' if wire.websocket else 'tcp'}://{host}:{port}"))
        return found


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


def host_in(url: str) -> str:
    """Unlike `hostname`, it keeps the brackets of an IPv6 address."""
    return without_port(urlsplit(url).netloc)


def without_port(address: str) -> str:
    return re.sub(r":[0-9]+$", "", address)
