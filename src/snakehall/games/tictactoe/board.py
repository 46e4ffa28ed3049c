"""The board is nine characters in reading order: "x", "o", or "." for a free cell."""

from functools import cache
from typing import Literal

Mark = Literal["x", "o"]
Line = tuple[int, int, int]

FREE = "."
EMPTY = FREE * 9
# When one move completes two lines, the first of these is the one reported.
LINES: tuple[Line, ...] = (
    (0, 3, 6), (0, 1, 2), (1, 4, 7), (3, 4, 5), (2, 5, 8), (6, 7, 8), (0, 4, 8), (2, 4, 6),
)  # fmt: skip


def whose_turn(board: str) -> Mark:
    # X goes first, when nine cells are free.
    return "x" if board.count(FREE) % 2 == 1 else "o"


def play(board: str, cell: int) -> str:
    """Return the board after whoever is to move has marked this cell."""
    return board[:cell] + whose_turn(board) + board[cell + 1 :]


@cache
def winning_line(board: str) -> Line | None:
    for line in LINES:
        marks = "".join(board[cell] for cell in line)
        if marks in ("xxx", "ooo"):
            return line
    return None
