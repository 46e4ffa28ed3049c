"""What a room tells everyone. `native` sends these as they are, so their fields are public."""

from msgspec import Struct

from ..games.snake.board import Cell
from .snake.frames import Event, Leaderboard, State
from .tictactoe.messages import Matches


class Frame(Struct, frozen=True, tag="frame"):
    """A client that falls behind may skip the state and the leaderboard, but never an event."""

    state: State | Matches
    events: tuple[Event, ...] = ()
    leaderboard: Leaderboard | None = None
    last_food: Cell = (0, 0)  # the oldest food, or where it was when there last was one
