"""What a room returns from everything that it does."""

import math
from typing import NamedTuple

from msgspec import Struct

from ..results import Result
from .errands import Errand
from .outputs import Output


class ReplayLines(NamedTuple):
    id: str
    messages: list[Struct]
    opens: bool  # whether the messages start with a header, and so can start a file


class ReplayPiece(NamedTuple):
    id: str
    data: bytes  # one gzip member
    opens: bool  # whether it can start a file


class Ending(NamedTuple):
    """A result, and whose each of its placings is."""

    result: Result
    members: tuple[str, ...] = ()  # in the order of the standings; "" is nobody who can be renamed
    is_provisional: bool = False  # a later result with the same id replaces it


class Effects(Struct):
    """Effects say what to send, what to store, and whether the sending waits for the storing."""

    outputs: list[Output] = []
    crowns: list[str] = []  # the member who won each, for the all-time standings
    results: list[Ending] = []
    replays: list[ReplayLines | ReplayPiece] = []
    stale_replays: list[str] = []  # the ids of passing replays to delete
    forgotten: list[str] = []  # the members of whom the room has nothing any more
    freed: list[str] = []  # those whom the host has taken out, whatever they have
    errands: list[Errand] = []
    # How soon the room must be saved. At 0, the outputs wait until it has been.
    save_within_s: float = math.inf
