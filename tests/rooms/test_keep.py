"""`keep`: a name that has won waits for its owner, and so does a match."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from snakehall.replays.state import Death
from snakehall.rooms.commands import Disconnect, Join, Leave, Unfollow
from snakehall.rooms.notices import Joined, Left
from snakehall.rooms.orders import Release
from snakehall.rooms.snake.messages import Respawn
from snakehall.rooms.snake.orders import StartRound
from snakehall.rooms.tictactoe.messages import Again, AskForBot, Click, OpponentLeft, Waiting
from tests.rooms.table import Table
from tests.rooms.test_snake_room import run_into_the_wall

KEYS = {"snake_win_length": 5, "food_count": 0, "leaderboard_interval_ticks": 1}


def win_and_go(table, name, **fields):
    id = table.join(9, name, "key", **{"keep": True, **fields}).id
    table.feed(id)
    table.tick()
    table.do(9, Disconnect())


def test_a_name_that_has_won_waits_off_the_leaderboard_through_a_restart():
    table = Table(**KEYS)
    win_and_go(table, "ana")
    assert table.tick(301).leaderboard.players == ()
    table = Table(checkpoint=table.saved(), **KEYS)
    table.tick(301)
    for name, secret in ("ana", None), ("ana", "guess"), ("ana\u200b", "guess"):
        assert table.join(1, name, secret) == "wrong_secret"
    assert (table.join(1, "bo").id, table.join(2, "ana", "key").id) == (0, 1)
    assert table.snake("ana").crowns == 1


def test_what_is_not_kept():
    table = Table(**KEYS)
    win_and_go(table, "plain", keep=False)
    win_and_go(table, "freed")
    win_and_go(table, "left")
    table.join(1, "left", "key")
    table.do(1, Leave())
    table.join(1, "no crown", "key", keep=True)
    table.do(1, Disconnect())
    table.feed(table.join(1, "no secret", keep=True).id)
    table.tick()
    table.do(1, Disconnect())
    table.tick(301)
    table.obey(Release("freed"))
    assert table.kept == []


def test_a_round_zeroes_the_crowns_of_a_kept_name_but_does_not_free_it():
    table = Table(**KEYS)
    win_and_go(table, "ana")
    table.tick(301)
    table.obey(StartRound(1, 0, "r"))
    table.join(1, "ana", "key")
    assert table.snake("ana").crowns == 0
    table.do(1, Disconnect())
    table.tick(301)
    assert table.join(1, "ana") == "wrong_secret"


@pytest.mark.parametrize(("address", "wins"), [("home", 1), ("elsewhere", 3)])
def test_junk_names_push_out_only_junk(monkeypatch, address, wins):
    monkeypatch.setattr("snakehall.rooms.room.MAX_ABSENT", 5)
    table = Table(max_held_seats=0, **KEYS)
    win_and_go(table, "ana", address="home")
    table.join(9, "ana", "key", keep=True, address="home")
    table.tick(9)
    table.do(9, Disconnect())
    for number in range(50 * wins):
        win_and_go(table, f"junk{number // wins}", address=address)
    assert len(table.kept) == 5 and "ana" in table.kept


def test_a_new_name_costs_the_old_seat_only_if_it_can_be_had():
    table = Table(max_players=2, **KEYS)
    win_and_go(table, "ana")
    table.join(1, "ana", "key")
    table.join(2, "bo")
    assert table.join(1, "bo", "key", instead=True) == "name_taken"
    assert table.join(1, " ana", "key", instead=True) == "already_joined"
    assert table.snake("ana").crowns == 1
    assert table.do(1, Join("cy", "key", instead=True)) == [Left(), Joined(0, "cy")]
    assert (table.snake("ana"), table.snake("cy").crowns) == (None, 0)


@pytest.mark.parametrize("noticed", [True, False])
def test_a_death_is_told_on_return(noticed):
    table = Table("arena")
    table.join(1, "ana", "key", keep=True)
    run_into_the_wall(table)
    if noticed:
        table = Table("arena", table.saved())
    assert table.do(2, Join("ana", "key", keep=True))[1:] == [Death("ana", "wall")]
    table.do(2, Respawn())
    assert table.do(3, Join("ana", "key", keep=True))[1:] == [] and table.snake("ana").alive


def match_in_progress(**keys):
    table = Table("tictactoe", **keys)
    table.join(1, "ana", "a", keep=True)
    table.join(2, "bo", "b", keep=True)
    table.do(1, Click(4))
    return table


def placings(table):
    return [[(p.rank, p.name) for p in result.standings] for result in table.results]


def test_a_match_waits_thirty_seconds_whatever_becomes_of_held_seats():
    table = match_in_progress(disconnect_timeout_s=0, max_held_seats=0)
    table.do(2, Disconnect())
    assert table.heard[1][0].away_s == 30
    table.tick(295)
    assert table.join(3, "bo") == "name_taken"
    _, match = table.do(3, Join("bo", "b", keep=True))
    assert (match.board, match.you, match.turn) == ("....x....", "o", "o")
    assert not table.heard[1][0].away_s
    table.tick(600)
    assert (table.heard, table.results) == ({}, [])


def test_not_coming_back_is_a_loss_and_both_are_told():
    table = match_in_progress()
    table.do(1, Disconnect())
    table.tick(301)
    won, left = table.heard[2]
    assert (won.winner, won.forfeit, left) == ("o", True, OpponentLeft())
    assert placings(table) == [[(1, "bo"), (2, "ana")]]
    _, lost, left = table.do(3, Join("ana", "a", keep=True))
    assert (lost.winner, lost.you, left) == ("o", "x", OpponentLeft())


@pytest.mark.parametrize(
    "escape",
    [
        lambda table: table.do(2, Leave()),
        lambda table: table.join(2, "cy", instead=True),
        lambda table: table.tick(3001),
        lambda table: (
            table.do(2, Disconnect()),
            table.tick(),
            table.do(1, Disconnect()),
            table.tick(400),
        ),
    ],
    ids=["leave", "rename", "sit", "go first"],
)
def test_there_is_no_escaping_a_loss(escape):
    escape(table := match_in_progress())
    assert placings(table) == [[(1, "ana"), (2, "bo")]]


def test_a_match_survives_a_restart_and_nobody_loses_by_it():
    saved = match_in_progress().saved()
    table = Table("tictactoe", saved)
    assert table.join(1, "bo", "guess") == "name_taken"
    assert table.do(1, Join("bo", "b", keep=True))[1].you == "o"
    table.join(2, "ana", "a", keep=True)
    assert table.do(1, Click(0))[0].board == "o...x...."

    table = Table("tictactoe", saved)
    table.tick(301)
    assert (table.results, table.room.state().count) == ([], 0)
    assert table.join(1, "bo", "guess") == "wrong_secret"


def test_a_match_with_the_bot_survives_a_restart():
    table = Table("tictactoe")
    table.join(1, "ana", "a", keep=True)
    table.do(1, AskForBot())
    table.do(1, Click(0))
    table = Table("tictactoe", table.saved())
    table.join(1, "ana", "a", keep=True)
    assert table.do(1, Click(1))[-1].board == "xxo.o...."


def test_after_a_finished_game_nobody_waits_for_one_who_has_gone():
    table = match_in_progress()
    for number, cell in (2, 0), (1, 3), (2, 1), (1, 5):
        table.do(number, Click(cell))
    table.do(2, Disconnect())
    assert table.do(1, Again()) == [OpponentLeft(), Waiting()]
    assert len(table.results) == 1


steps = st.tuples(
    st.integers(1, 4),
    st.builds(Join, st.sampled_from("abc"), st.just("key"), st.booleans(), st.booleans())
    | st.builds(Click, st.integers(0, 8))
    | st.sampled_from([Again(), AskForBot(), Leave(), Disconnect(), Unfollow(), "wait", "restart"]),
)


@given(st.lists(steps, min_size=20, max_size=60), st.sampled_from([0, 256]))
def test_whatever_happens_no_seat_is_left_taken_by_nobody(steps, max_held_seats):
    table = match_in_progress(max_held_seats=max_held_seats)
    for number, step in steps:
        if step == "restart":
            table = Table("tictactoe", table.saved(), max_held_seats=max_held_seats)
        else:
            if step == "wait":
                table.tick(200)
            else:
                table.do(number, step)
    table.do(0, Unfollow())
    table.tick(301)
    assert (table.room.seats.playing, table.room.state().count) == (0, 0)
