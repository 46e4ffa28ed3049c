"""Perfect play. There are only a few thousand positions, and each is solved once."""

from functools import cache

from .board import play, winning_line

_PREFERENCE = (4, 0, 2, 6, 8, 1, 3, 5, 7)


def best_cell(board: str) -> int:
    free = (cell for cell in _PREFERENCE if board[cell] == ".")
    return min(free, key=lambda cell: _value(play(board, cell)))


@cache
def _value(board: str) -> int:
    """For the player about to move. A sooner win is worth more."""
    if winning_line(board):
        return -1 - board.count(".")
    return -_value(play(board, best_cell(board))) if "." in board else 0
