"""What a tic-tac-toe room is told, and tells. `native` sends these as they are."""

from msgspec import Struct

from ...games.tictactoe.board import Line, Mark


class MatchState(Struct, frozen=True, gc=False, tag="match"):
    """One tic-tac-toe match. `turn` is null once the game is over."""

    id: int
    x: str
    o: str
    board: str
    turn: Mark | None
    winner: Mark | None = None
    line: Line | None = None
    rematch: tuple[Mark, ...] = ()
    you: Mark | None = None
    bot: bool = False  # whether `o` is the house bot


class Matches(Struct, frozen=True, tag="matches"):
    """A tic-tac-toe room as spectators see it: how many matches there are, and the oldest."""

    waiting: str | None
    count: int
    matches: tuple[MatchState, ...]


class Waiting(Struct, frozen=True, tag="waiting"):
    """In the tic-tac-toe queue."""


class OpponentLeft(Struct, frozen=True, tag="opponent_left"):
    """The match is over; `again` enters the queue."""
