"""Reading the ADDRESS that a person typed."""

import re
from dataclasses import dataclass
from urllib.parse import SplitResult, urlsplit

from ..mistakes import MistakeError
from ..protocols import find_protocol
from ..protocols.wire import Wire
from ..rooms.config import ROOM_NAME
from ..wording.quoting import quote

_SCHEMES = ("", "tcp", "http", "https", "ws", "wss")
_BARE_IPV6 = re.compile(r"[0-9a-fA-F]*(:[0-9a-fA-F]*){2,}")
_HOST = re.compile(r"[A-Za-z0-9_.:-]+")
_PREFIX = re.compile(r"[A-Za-z0-9._~/-]*")
# The path of a room's page or WebSocket, and the end of the path of any other page of ours.
_ROOM_PATH = re.compile(r"(?P<prefix>.*)/(?:ws|play|watch)/(?P<room>[^/]+)/?")
_OUR_PAGES = re.compile(
    r"/(admin|api|code|docs|health|inspect|mcp|metrics|qr|replay|starters|static)(/.*)?$"
)

_HTTP_PORT = 80
_HTTPS_PORT = 443


@dataclass(frozen=True)
class Address:
    """Where a room is, and the protocol in which to play there."""

    wire: Wire
    host: str
    port: int
    secure: bool
    room: str
    prefix: str = ""  # the path under which a proxy serves the hall

    def __str__(self) -> str:
        is_ipv6 = ":" in self.host
        host = f"[{self.host}]" if is_ipv6 else self.host
        return f"{host}:{self.port}"

    def url(self, scheme: str) -> str:
        """Return the hall's URL. `scheme` is "http" or "ws", and gains an "s" if it is secure."""
        if self.secure:
            scheme += "s"
        return f"{scheme}://{self}{self.prefix}"

    @property
    def native_url(self) -> str:
        """The URL of the room's WebSocket, as a starter is given it."""
        return f"{self.url('ws')}/ws/{self.room}"


def read_address(
    text: str, room: str | None = None, protocol: str = "native", usual_room: str = ""
) -> Address:
    """Read `host`, `host:port`, `host:port/ROOM`, or any URL that the server shows.

    The room is the first of these that is given: `room`, the one in the URL, `usual_room`, and the
    protocol's own.
    """
    wire = find_protocol(protocol)
    try:
        parts = _split_url(text)
        port = parts.port
    except ValueError:
        raise MistakeError(
            f"{quote(text)} is not an address. Give a host, host:port or a URL, such as "
            "192.168.1.5:9001."
        ) from None

    prefix, room_in_url = _split_path(parts.path)
    if not parts.scheme and not room_in_url and prefix.count("/") == 1:
        room_in_url = prefix.removeprefix("/")  # as in host:port/contest
        prefix = ""
    if not _PREFIX.fullmatch(prefix):
        raise MistakeError(f"{quote(text)} is not an address: its path has unusual characters.")
    room = room or room_in_url or usual_room or wire.room
    if not re.fullmatch(ROOM_NAME, room):
        raise MistakeError(f"{quote(room)} cannot name a room: those are made of a-z, 0-9 and -.")

    secure = parts.scheme in ("https", "wss")
    if secure:
        usual_port = _HTTPS_PORT
    elif prefix and parts.scheme:
        usual_port = _HTTP_PORT  # Only a proxy serves the hall under a prefix.
    else:
        usual_port = wire.port
    return Address(
        wire=wire,
        host=parts.hostname or "",
        port=port or usual_port,
        secure=secure,
        room=room,
        prefix=prefix,
    )


def _split_url(text: str) -> SplitResult:
    """Split an address as a URL, which it need not quite be. Raise ValueError if it is none."""
    if _BARE_IPV6.fullmatch(text):
        text = f"[{text}]"
    if "://" not in text:
        text = f"//{text}"
    parts = urlsplit(text)
    if parts.scheme not in _SCHEMES:
        raise ValueError("the scheme is unknown")
    if not _HOST.fullmatch(parts.hostname or ""):
        raise ValueError("the host is missing, or has unusual characters")
    return parts


def _split_path(path: str) -> tuple[str, str | None]:
    """Return the prefix under which the hall is served, and the room if the path names one."""
    found = _ROOM_PATH.fullmatch(path)
    if found:
        return found["prefix"], found["room"]
    prefix = _OUR_PAGES.sub("", path).rstrip("/")
    return prefix, None
