"""A tic-tac-toe room, as it is saved."""

from msgspec import Struct


class TicTacToeCheckpoint(Struct, frozen=True):
    """Matches are not saved: only their results are."""

    games: int
