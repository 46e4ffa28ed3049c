"""What a brain that runs elsewhere sends back.

The brain's own code could have written any of it. So it is JSON, it is checked, and nothing in it
can count in the brain's favour: its time is measured from outside.
"""

import msgspec
from msgspec import Struct

from ..brains.directions import Direction
from ..brains.loading import FaultKind

MOST_REPLY_BYTES = 256 * 1024


class Fault(Struct, frozen=True, gc=False):
    kind: FaultKind
    text: str
    missing: str = ""  # the name of a module that was not found


class Reply(Struct, frozen=True, gc=False, tag="reply"):
    """The outcome of loading the brain, or of one call of `move`."""

    move: Direction | None = None
    fault: Fault | None = None
    output: str = ""
    # These two only advise an author who is watching.
    took_ms: float = 0
    files: tuple[str, ...] = ()  # its own source files that are new since the last reply


class Stuck(Struct, frozen=True, tag="stuck"):
    """A call has taken so long that its author should be shown where it is."""

    where: str


class Debugging(Struct, frozen=True, tag="debugging"):
    """The brain has come to a `breakpoint()`, and waits to be given the terminal."""


_decode_reply = msgspec.json.Decoder(Reply).decode
decode_attended = msgspec.json.Decoder(Reply | Stuck | Debugging).decode


def decode_reply(data: bytes) -> Reply:
    """Raise ValueError for anything else."""
    try:
        return _decode_reply(data)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
