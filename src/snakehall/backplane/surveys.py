"""A question for every gateway, and what each one answers."""

from msgspec import Struct

from ..rooms.commands import ConnectionId
from ..rooms.notices import Refusal


class Survey(Struct, frozen=True, tag=True):
    """A survey asks each gateway for a report, after removing the connections in `kick`."""

    with_connections: bool = False
    kick: tuple[ConnectionId, ...] = ()


class ConnectionInfo(Struct, frozen=True):
    id: str
    address: str
    protocol: str
    room: str
    name: str | None
    asked_for: str | None  # the name in its latest join, if that gave it no seat
    open: bool
    age_s: int
    lag_ms: int
    frames_skipped: int
    last_refusal: Refusal | None
    watching: bool  # it has no seat, and has not failed to get one
    sitting_out: bool  # it has a seat, but sent no turn in its last game, or since


class GatewayReport(Struct, frozen=True, tag=True):
    connections: dict[str, int]  # by protocol
    frames_sent: int
    frames_skipped: int
    refusals: dict[str, int]  # by code
    listing: list[ConnectionInfo]
