"""What a room returns from everything that it does."""

import math
from typing import NamedTuple

from msgspec import Struct

from ..results import Result
from .outputs import Output

# How a ladder's replay ids start. It is a stored format: see `Kind.passing_replays`.
PASSING_REPLAYS = "ladder-"


class ReplayLines(NamedTuple):
    id: str
    messages: list[Struct]
    opens: bool  # they start with a header, so they can start a file


class Effects(Struct):
    """What to send, what to store, and whether the sending must wait for the storing."""

    outputs: list[Output] = []
    crowns: list[str] = []  # a name for each one won, for the all-time standings
    results: list[Result] = []
    replays: list[ReplayLines] = []
    stale_replays: list[str] = []
    # How soon the room must be saved. At 0, the outputs wait until it has been.
    save_within_s: float = math.inf
