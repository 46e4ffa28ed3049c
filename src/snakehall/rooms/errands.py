"""Work that is too slow or too unsafe for a room, which it has a worker process do.

A room asks for an errand in its `Effects`, and later hears the outcome, as it hears a command.
"""

import time
from collections.abc import Callable, Mapping
from enum import IntEnum
from typing import Literal, NamedTuple, Protocol

Documents = Mapping[str, bytes]  # by key; one that is not stored is left out
# Whether the server runs the brains that are handed in. The first time, it prepares its sandbox.
Hosting = Literal["on", "preparing", "off"]


class Urgency(IntEnum):
    """Each urgency has workers of its own, so no errand waits for a less urgent one."""

    LIVE = 1  # one move of a game that someone is waiting for; all of these go to one worker
    QUICK = 2  # someone is waiting for it, and it gives itself up unless it ends soon
    PATIENT = 3  # someone is waiting for it, however long it takes
    LADDER = 4
    MARKING = 5


class Errand(NamedTuple):
    id: str
    urgency: Urgency
    work: Callable[[Documents], object]  # it is pickled
    documents: tuple[str, ...] = ()  # the keys of the room's documents that the work needs


class Workers(Protocol):
    """All that a room knows of the server's workers."""

    @property
    def size(self) -> int:
        """How many of the ladder's errands they do at once."""

    @property
    def hosting(self) -> Hosting: ...


class _NoWorkers(NamedTuple):
    size: int = 0
    hosting: Hosting = "off"


class Surroundings(NamedTuple):
    """What a room may read of the world outside it."""

    calendar: Callable[[], float] = time.time  # unlike the room's own time, it never stands still
    workers: Workers = _NoWorkers()
