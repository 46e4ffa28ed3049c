"""The board is nine characters in reading order: "x", "o" or "." for an empty cell."""

from functools import cache
from typing import Literal

Mark = Literal["x", "o"]
Line = tuple[int, int, int]

EMPTY = "." * 9
# When one move completes two lines, the first of these is the one reported.
LINES: tuple[Line, ...] = (
    (0, 3, 6), (0, 1, 2), (1, 4, 7), (3, 4, 5), (2, 5, 8), (6, 7, 8), (0, 4, 8), (2, 4, 6),
)  # fmt: skip


def whose_turn(board: str) -> Mark:
    return "x" if board.count(".") % 2 else "o"


def play(board: str, cell: int) -> str:
    return board[:cell] + whose_turn(board) + board[cell + 1 :]


@cache
def winning_line(board: str) -> Line | None:
    for a, b, c in LINES:
        if board[a] == board[b] == board[c] != ".":
            return a, b, c
    return None
