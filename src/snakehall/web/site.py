"""Where this server can be reached."""

from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlsplit

from ..protocols import PROTOCOLS
from ..protocols.wire import Wire


class Door(NamedTuple):
    """A port besides the main one."""

    wire: Wire
    port: int
    room: str


@dataclass(frozen=True)
class Site:
    host: str
    port: int
    doors: tuple[Door, ...]
    public_url: str = ""

    @property
    def url(self) -> str:
        return self.public_url or f"http://{self.host}:{self.port}"

    def route(self, port: int, path: str) -> tuple[Wire, str] | str:
        """The protocol and room of a WebSocket address, or what to try instead."""
        for door in self.doors:
            if door.port == port:
                return door.wire, door.room
        if port == self.port and path == "/":
            return PROTOCOLS["oxidar"], "main"
        if port == self.port and path.startswith("/ws/"):
            return PROTOCOLS["native"], path.removeprefix("/ws/").rstrip("/")
        return f"On port {self.port}, connect to /ws/main for JSON, or to / for Oxidar's protocol."

    def addresses(self, room: str, url: str) -> list[tuple[str, str]]:
        """Each way into a room, as (protocol, address), for someone who reached us at `url`."""
        base = "ws" + url.removeprefix("http")
        host = urlsplit(url).hostname or ""
        host = f"[{host}]" if ":" in host else host
        found = [("native", f"{base}/ws/{room}")]
        if room == "main":
            found.append(("oxidar", f"{base}/"))
        for wire, port, door_room in self.doors:
            if door_room == room:
                found.append((wire.name, f"{'ws' if wire.websocket else 'tcp'}://{host}:{port}"))
        return found
