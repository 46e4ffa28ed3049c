"""Tic-tac-toe's line in the table of kinds."""

from ...games.tictactoe.rules import TicTacToeRules
from ..kind import Kind
from .checkpoint import TicTacToeCheckpoint
from .messages import (
    Again,
    AskForBot,
    Click,
    Matches,
    MatchesFrame,
    MatchState,
    OpponentLeft,
    Waiting,
)
from .room import TicTacToeRoom

TICTACTOE = Kind(
    presets={"tictactoe": TicTacToeRules()},
    room=TicTacToeRoom,
    checkpoint=TicTacToeCheckpoint,
    frame=MatchesFrame,
    moves=(Click(4), Again(), AskForBot()),
    sent=(Waiting, MatchState, Matches, OpponentLeft),
    default_rooms=("tictactoe",),
    pages={"play": "tictactoe", "watch": "watch"},
    players_watch=False,  # so that a move costs the same in a crowded room
)
