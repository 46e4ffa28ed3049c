"""Reading the ADDRESS that a person typed."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from ..mistakes import MistakeError
from ..protocols import find_protocol
from ..protocols.wire import Wire
from ..quoting import quote
from ..rooms.config import ROOM_NAME

_SCHEMES = ("", "tcp", "http", "https", "ws", "wss")
_OUR_PAGES = r"/(admin|api|code|docs|health|inspect|mcp|metrics|qr|replay|starters|static)(/.*)?$"


@dataclass(frozen=True)
class Address:
    wire: Wire
    host: str
    port: int
    secure: bool
    room: str
    prefix: str = ""  # the path under which a proxy serves the hall

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def url(self, scheme: str) -> str:
        """`scheme` is "http" or "ws"."""
        return f"{scheme}{'s' * self.secure}://{self}{self.prefix}"


def read_address(
    text: str, room: str | None = None, protocol: str = "native", usual_room: str = ""
) -> Address:
    """Takes `host`, `host:port`, or any URL that the server shows, such as a room's page."""
    wire = find_protocol(protocol)
    written = f"[{text}]" if re.fullmatch(r"[0-9a-fA-F]*(:[0-9a-fA-F]*){2,}", text) else text
    try:
        parts = urlsplit(written if "://" in written else f"//{written}")
        port, host = parts.port, parts.hostname or ""
        if not re.fullmatch(r"[A-Za-z0-9_.:-]+", host) or parts.scheme not in _SCHEMES:
            raise ValueError
    except ValueError:
        raise MistakeError(
            f"{quote(text)} is not an address. Give a host, host:port or a URL, such as "
            "192.168.1.5:9001."
        ) from None
    secure = parts.scheme in ("https", "wss")
    if in_path := re.fullmatch(r"(.*)/(?:ws|play|watch)/([^/]+)/?", parts.path):
        prefix, room = in_path[1], room or in_path[2]
    else:
        prefix = re.sub(_OUR_PAGES, "", parts.path).rstrip("/")
        room = room or usual_room or wire.room
    if not re.fullmatch(r"[A-Za-z0-9._~/-]*", prefix):
        raise MistakeError(f"{quote(text)} is not an address: its path has unusual characters.")
    if not re.fullmatch(ROOM_NAME, room):
        raise MistakeError(f"{quote(room)} cannot name a room: those are made of a-z, 0-9 and -.")
    usual_port = 443 if secure else 80 if prefix and parts.scheme else wire.port
    return Address(wire, host, port or usual_port, secure, room, prefix)
