import pytest

from snakehall.games.tictactoe.board import winning_line
from snakehall.games.tictactoe.pairing import Match, Pairing


@pytest.mark.parametrize(
    ("board", "line"),
    [
        ("xxxxooxoo", (0, 3, 6)),
        ("xxxoxooxo", (0, 1, 2)),
        ("oxoxxxoxo", (1, 4, 7)),
        ("xoxoxoxox", (0, 4, 8)),
        ("xxo.o.o.x", (2, 4, 6)),
        ("xoxxoooxx", None),
        (".........", None),
    ],
)
def test_the_line_reported(board, line):
    assert winning_line(board) == line


def test_a_rematch_needs_both_and_x_starts_again():
    match = Match(1, x=7, o=8)
    for cell in 0, 3, 1, 4, 8, 5:
        match.click(cell)
    assert (match.winner, match.line, match.turn) == ("o", (3, 4, 5), None)
    match.ask_again(8)
    match.ask_again(8)
    assert match.turn is None
    match.ask_again(7)
    assert (match.board, match.mover, match.winner) == (".........", 7, None)


def test_someone_who_left_the_queue_is_never_paired():
    pairing = Pairing()
    pairing.enter(1)
    pairing.leave(1)
    assert pairing.enter(2) is None
    match = pairing.enter(3)
    assert (match.x, match.o) == (2, 3)
