"""Where this server can be reached."""

import re
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlsplit

from starlette.requests import Request

from ..protocols import PROTOCOLS
from ..protocols.wire import Wire
from ..rooms.config import RoomConfig

_HOST_HEADER = re.compile(
    r"(?P<name>[A-Za-z0-9][A-Za-z0-9.-]{0,252}|\[[0-9A-Fa-f:.]{2,45}\])(?::(?P<port>[0-9]{1,5}))?"
)
_THIS_MACHINE = re.compile(r"(.*\.)?localhost|127\.[0-9.]+|0\.0\.0\.0|\[::1?\]", re.IGNORECASE)


class ExtraPort(NamedTuple):
    """A port besides the main one serves one room in one protocol."""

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
        """Return a request's path without the prefix. A proxy may have stripped it already."""
        if path == self.prefix:
            return "/"
        if path.startswith(f"{self.prefix}/"):
            return path.removeprefix(self.prefix)
        return path

    def url_for(self, request: Request) -> str:
        """Return the address to show whoever sent this request: one that others can use too.

        It ends up in pages and in source code, so a `Host` is used only if it is plainly one.
        """
        host = _HOST_HEADER.fullmatch(request.headers.get("host", ""))
        if self.public_url or not host or _THIS_MACHINE.fullmatch(host["name"]):
            return self.url
        if any(host["port"] == str(extra.port) for extra in self.extra_ports):
            return f"http://{host['name']}:{self.port}"
        # Anyone can send this header, but it changes only what they themselves are shown.
        secure = request.headers.get("x-forwarded-proto") == "https"
        scheme = "https" if secure else "http"
        return f"{scheme}://{host[0]}"

    def route(self, port: int, path: str) -> tuple[Wire, str] | str:
        """Return the protocol and room of a WebSocket address, or advice on what to try instead."""
        for extra in self.extra_ports:
            if extra.port == port:
                return extra.wire, extra.room
        if port == self.port and self.own_path(path) == "/":
            return PROTOCOLS["oxidar"], "main"
        # Any other prefix is a mistake: /contest/ws/main comes of an address that meant a room.
        prefix, found, room = path.partition("/ws/")
        if port == self.port and found and prefix.rstrip("/") in ("", self.prefix):
            return PROTOCOLS["native"], room.rstrip("/")
        return f"On port {self.port}, connect to /ws/main for JSON, or to / for Oxidar's protocol."

    def port_for(self, wire: Wire, room: str) -> int:
        """Return the extra port that serves this room in this protocol, or else the main port."""
        for extra in self.extra_ports:
            if extra.wire == wire and extra.room == room:
                return extra.port
        return self.port

    def addresses(self, room: RoomConfig, url: str) -> list[tuple[str, str]]:
        """List each way into a room, as (protocol, address), for someone who reached `url`."""
        websocket_url = "ws" + url.removeprefix("http")
        ways_in = [("native", f"{websocket_url}/ws/{room.name}")]
        if room.name == "main" and not PROTOCOLS["oxidar"].unfit(room):
            ways_in.append(("oxidar", f"{websocket_url}/"))
        for extra in self.extra_ports:
            if extra.room == room.name:
                scheme = "ws" if extra.wire.websocket else "tcp"
                ways_in.append((extra.wire.name, f"{scheme}://{host_in(url)}:{extra.port}"))
        return ways_in


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


def host_in(url: str) -> str:
    """Return a URL's host. Unlike `hostname`, this keeps the brackets of an IPv6 address."""
    return without_port(urlsplit(url).netloc)


def without_port(address: str) -> str:
    return re.sub(r":[0-9]+$", "", address)
