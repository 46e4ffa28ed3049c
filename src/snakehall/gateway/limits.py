"""What one client may ask of the server. These are keys of the config's [server] table."""

from typing import Annotated

from msgspec import Meta, Struct

_KIB = 1024
_MIB = 1024 * _KIB

# The kernel would otherwise buffer megabytes, and hide a stalled reader for minutes.
SEND_BUFFER_BYTES = 64 * _KIB


class Limits(Struct, frozen=True, kw_only=True):
    keepalive_s: Annotated[float, Meta(ge=0, le=3600)] = 10
    handshake_timeout_s: Annotated[float, Meta(ge=0.1, le=3600)] = 10
    max_message_bytes: Annotated[int, Meta(ge=64, le=16 * _MIB)] = 64 * _KIB
    max_messages_per_s: Annotated[int, Meta(ge=1, le=1_000_000)] = 200
    max_backlog_bytes: Annotated[int, Meta(ge=_KIB, le=1024 * _MIB)] = _MIB
    max_connections: Annotated[int, Meta(ge=1, le=1_000_000)] = 10_000
    max_connections_per_address: Annotated[int, Meta(ge=0, le=1_000_000)] = 0
    max_http_connections: Annotated[int, Meta(ge=1, le=1_000_000)] = 1024
    max_board_side: Annotated[int, Meta(ge=1, le=4096)] = 1024
    max_rooms: Annotated[int, Meta(ge=1, le=10_000)] = 64
    trusted_proxies: tuple[str, ...] = ()
