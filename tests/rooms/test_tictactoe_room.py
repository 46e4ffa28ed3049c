import pytest

from snakehall.rooms.commands import Disconnect
from snakehall.rooms.snake.messages import Respawn
from snakehall.rooms.tictactoe.messages import Again, Click, OpponentLeft, Waiting
from tests.rooms.table import Table


def paired(**keys):
    table = Table("tictactoe", **keys)
    table.join(1, "ana", "key")
    table.join(2, "bo")
    return table


def test_illegal_moves_change_nothing():
    table = paired()
    table.do(1, Click(4))
    table.join(3, "cy")
    for number, action in (1, Click(0)), (2, Click(4)), (1, Again()), (3, Click(0)):
        assert table.do(number, action) == ["illegal_move"]
    assert table.do(1, Respawn()) == ["wrong_game"]
    assert table.room.state().matches[0].board == "....x...."


def test_a_tie_and_a_rematch():
    table = paired()
    for n, cell in enumerate([0, 1, 2, 4, 3, 5, 7, 6, 8]):
        (match,) = table.do(1 + n % 2, Click(cell))
    assert (match.turn, match.winner, match.you) == (None, None, "x")
    assert table.do(2, Again())[0].rematch == ("o",)
    assert table.do(1, Again())[0].board == "........."


def test_the_one_left_behind_can_queue_again():
    table = paired()
    table.do(2, Disconnect())
    assert table.heard[1] == [OpponentLeft()]
    assert table.do(1, Again()) == [Waiting()]


def test_a_secret_carries_a_match_to_a_new_connection():
    table = paired()
    table.do(1, Click(4))
    table.join(3, "ana", "key")
    assert table.heard[3][1].board == "....x...."


def test_a_slow_mover_is_dismissed_unless_the_limit_is_off():
    table, patient = paired(), paired(move_timeout_s=0)
    table.tick(2000)
    table.do(1, Click(0))
    table.tick(2990)
    patient.tick(6000)
    assert table.heard == patient.heard == {}
    table.tick(20)
    assert table.heard == {2: ["too_slow"], 1: [OpponentLeft()]}


def test_spectators_get_a_bounded_view_only_when_it_changes():
    table = Table("tictactoe")
    for number in range(1, 102):
        table.join(number, f"p{number}")
    state = table.tick().state
    assert (state.count, len(state.matches), state.waiting) == (50, 32, "p101")
    assert table.tick() is None


@pytest.mark.parametrize(("clicks", "results"), [(0, 0), (1, 1)])
def test_two_who_both_leave_have_a_result_only_if_a_move_was_made(clicks, results):
    table = Table("tictactoe")
    for number, name in (1, "ana"), (2, "bo"):
        table.join(number, name, "key", keep=True)
    for _ in range(clicks):
        table.do(1, Click(4))
    for number in 1, 2:
        table.do(number, Disconnect())
        table.tick()
    table.tick(400)
    assert len(table.results) == results
