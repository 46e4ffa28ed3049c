"""What lets a pool end a call that fuel has failed to end, and blame the right brain for it.

A worker writes each call into memory that its pool can read. If the pool has to end the worker, it
has the job done again by another, with that brain stopped before that call. A brain is known by its
seed, which differs for each one in a game.
"""

import ctypes
from collections.abc import Mapping

from ..limits import OutError

Stops = Mapping[int, int]  # by a brain's seed, the number of the first call that it may not make

BROUGHT_DOWN = "it held up or brought down the process that ran it, so it was stopped"


class Call(ctypes.Structure):
    """The call that is running, if `most_ms` is above 0."""

    _fields_ = (("seed", ctypes.c_int64), ("number", ctypes.c_int64), ("most_ms", ctypes.c_double))


class Calls:
    def __init__(self) -> None:
        self.running = Call()
        self.stops: Stops = {}

    def begin(self, seed: int, number: int, most_ms: float) -> None:
        """Raise OutError if this call may not be made."""
        if seed in self.stops and number >= self.stops[seed]:
            raise OutError(BROUGHT_DOWN)
        self.running.seed = seed
        self.running.number = number
        self.running.most_ms = most_ms

    def end(self) -> None:
        self.running.most_ms = 0


calls = Calls()  # this process's
