"""What a brain may use in one match."""

from ..brains.battlesnake import USUAL_TIMEOUT_MS

# The time for a move, unless someone says otherwise. Battlesnake bots are written for theirs.
USUAL_MOVE_MS = 200
USUAL_URL_MS = USUAL_TIMEOUT_MS

# These are for Python brains in a tournament.
LOAD_S = 5
MEMORY_BYTES = 512 << 20
MOST_LATE_MOVES = 5
MOST_IDLE_S = 5  # asleep, or waiting for something

TOO_BIG = f"it wanted over {MEMORY_BYTES >> 20} MB of memory"
TOO_IDLE = f"it slept or waited for over {MOST_IDLE_S} s in one game"


class OutError(Exception):
    """A brain has broken a limit, and is not asked again in this match. The text says why."""


class TooSlowError(OutError):
    """One call has taken far longer than it may."""
