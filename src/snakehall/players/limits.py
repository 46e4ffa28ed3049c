"""What a brain may use in one match."""

from ..brains.battlesnake import USUAL_TIMEOUT_MS

LONGEST_GAME = 1000  # ticks

# The time for a move, unless someone says otherwise. Battlesnake bots are written for theirs.
USUAL_MOVE_MS = 200
USUAL_URL_MS = USUAL_TIMEOUT_MS

# These are for Python brains in a tournament.
LOAD_S = 5
MEMORY_BYTES = 512 << 20
MOST_LATE_MOVES = 5
MOST_IDLE_S = 5  # asleep, or waiting for something

# An entry is loaded a hundred times, on a computer that a whole class shares.
ENTRY_LOAD_S = 1
MOST_ENTRY_BYTES = 2 << 20  # of all its files
MOST_ENTRY_FILES = 1000
SHARED_MEMORY_BYTES = 4 * MEMORY_BYTES  # for all the entries in one game

TOO_BIG = f"it wanted over {MEMORY_BYTES >> 20} MB of memory"
TOO_IDLE = f"it slept or waited for over {MOST_IDLE_S} s in one game"


class OutError(Exception):
    """A brain has broken a limit, and is not asked again in this match. The text says why."""


class TooSlowError(OutError):
    """One call has taken far longer than it may."""


class GaveUpError(Exception):
    """A game was taking longer than its caller would wait."""
