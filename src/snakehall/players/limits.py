"""What a brain may use in one match."""

# The time for a move, unless someone says otherwise. Battlesnake bots are written for theirs.
USUAL_MOVE_MS = 200
USUAL_URL_MS = 500

# These are for Python brains in a tournament.
LOAD_S = 5
MEMORY_BYTES = 512 << 20
MOST_LATE_MOVES = 5
STUCK_MOVES = 5  # one call that takes this many moves' time is taken to be endless
MOST_IDLE_S = 5  # asleep, or waiting for something

TOO_BIG = f"it wanted over {MEMORY_BYTES >> 20} MB of memory"
