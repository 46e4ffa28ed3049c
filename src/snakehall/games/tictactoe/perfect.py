"""Perfect play. There are only a few thousand positions, and each is solved once."""

from functools import cache

from .board import FREE, play, winning_line

# Among equally good cells, take the centre, then a corner, then an edge.
_PREFERENCE = (4, 0, 2, 6, 8, 1, 3, 5, 7)


def best_cell(board: str) -> int:
    """Return the cell that leaves the opponent worst off."""
    free_cells = [cell for cell in _PREFERENCE if board[cell] == FREE]
    return min(free_cells, key=lambda cell: _value(play(board, cell)))


@cache
def _value(board: str) -> int:
    """Return what the board is worth to the player about to move. A sooner win is worth more."""
    if winning_line(board):
        return -1 - board.count(FREE)  # the opponent has just won
    if FREE not in board:
        return 0
    return -_value(play(board, best_cell(board)))
