"""What a tic-tac-toe room is told, and tells. `native` sends these as they are."""

from typing import Annotated

from msgspec import UNSET, Meta, Struct, UnsetType

from ...games.tictactoe.board import Line, Mark
from ...messages import Message
from ..commands import Move
from ..outputs import Frame


class Click(Struct, Move, frozen=True, tag="click"):
    """Mark a tic-tac-toe cell; they are numbered in reading order."""

    cell: Annotated[int, Meta(ge=0, le=8)]


class Again(Struct, Move, frozen=True, omit_defaults=True, tag="again"):
    """Ask for a tic-tac-toe rematch or, with no opponent, enter the queue."""

    another: bool = False  # leave this opponent, and enter the queue


class AskForBot(Struct, Move, frozen=True, tag="bot"):
    """Stop waiting for a tic-tac-toe opponent, and play the house bot."""


class MatchState(Struct, Message, frozen=True, gc=False, tag="match"):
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
    # These two are sent only when they apply.
    away_s: int | UnsetType = UNSET  # how long your opponent has left to come back
    forfeit: bool | UnsetType = UNSET  # the loser has left, or run out of time


class Matches(Struct, frozen=True, tag="matches"):
    """A tic-tac-toe room as spectators see it: how many matches there are, and the oldest."""

    waiting: str | None
    count: int
    matches: tuple[MatchState, ...]


class Waiting(Struct, Message, frozen=True, tag="waiting"):
    """You are in the tic-tac-toe queue."""


class OpponentLeft(Struct, Message, frozen=True, tag="opponent_left"):
    """The match is over; `again` enters the queue."""


class MatchesFrame(Struct, Frame, frozen=True, tag=True):
    state: Matches
