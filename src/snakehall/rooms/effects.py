"""What a room returns from everything that it does."""

import math
from typing import NamedTuple

from msgspec import Struct

from ..results import Result
from .outputs import Output


class ReplayLines(NamedTuple):
    id: str
    messages: list[Struct]
    opens: bool  # whether the messages start with a header, and so can start a file


class Effects(Struct):
    """Effects say what to send, what to store, and whether the sending waits for the storing."""

    outputs: list[Output] = []
    crowns: list[str] = []  # a name for each one won, for the all-time standings
    moved_crowns: list[tuple[str, int]] = []  # what renames add to names there, or take away
    results: list[Result] = []
    replays: list[ReplayLines] = []
    stale_replays: list[str] = []  # the ids of passing replays to delete
    # How soon the room must be saved. At 0, the outputs wait until it has been.
    save_within_s: float = math.inf
