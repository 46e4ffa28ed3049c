"""A name in a contest stays its owner's, and names that do not play cost nobody a seat."""

import pytest

from snakehall.mistakes import MistakeError
from snakehall.rooms.commands import Disconnect, Join, Leave
from snakehall.rooms.contest.messages import (
    NewClass,
    RemoveEntrant,
    ResetLadder,
    SetEntries,
    StartFinal,
)
from snakehall.rooms.notices import Refusal
from snakehall.rooms.orders import Release
from tests.rooms.hall import Hall


def hall_where_e1_has_played(**fields):
    hall = Hall(max_ticks=5)
    hall.enter(1, **fields)
    hall.run(until=lambda: hall.ladder["e1"].games)
    hall.do(1, Disconnect())
    return hall


@pytest.mark.parametrize("away_s", [0, 1000])
@pytest.mark.parametrize("restarts", [False, True])
def test_nobody_can_put_a_secret_on_an_open_name_that_has_a_record(away_s, restarts):
    hall = hall_where_e1_has_played()
    hall.run(away_s)
    if restarts:
        hall = Hall(0, hall.saved())
    for action in Join("e1"), Leave(), Join("e1", "stolen"), Disconnect():
        hall.do(9, action)
    assert not hall.ladder["e1"].protected
    assert hall.enter(1).name == "e1"
    assert hall.ladder["e1"].games


@pytest.mark.parametrize("order", [Release("e1"), ResetLadder()])
def test_an_open_name_can_be_protected_once_it_is_released_or_has_no_record(order):
    hall = hall_where_e1_has_played()
    hall.run(1000)
    hall.enter(2)
    hall.obey(order)
    hall.enter(1, secret="key")
    assert hall.ladder["e1"].protected


def test_names_that_never_played_are_forgotten_and_a_record_is_not():
    hall = hall_where_e1_has_played(secret="key", address="school")
    hall.run(1000)
    for number in range(10):
        hall.do(9, Join(f"junk-{number}", "junk", address=f"elsewhere-{number}"))
        hall.do(9, Leave())
    assert hall.kept == ["e1"]
    assert hall.enter(1) == "wrong_secret"


def test_a_protected_name_that_is_pushed_out_takes_its_record_with_it(monkeypatch):
    monkeypatch.setattr("snakehall.rooms.room.MAX_ABSENT", 0)
    hall = hall_where_e1_has_played(secret="key")
    hall.run(1000)
    hall.enter(1, secret="another")
    assert hall.ladder["e1"].games == 0


def test_names_that_never_answer_make_way_for_a_class_behind_the_same_address():
    hall = Hall(max_entrants=12, max_ticks=10)
    for number in range(100, 112):
        hall.enter(number, None, address="school")
    hall.run(4)
    for number in range(1, 13):
        assert hall.enter(number, address="school").name == f"e{number}"
    assert [refusal.code for refusal in hall.told(111, Refusal)] == ["kicked"]
    hall.run(4)
    assert hall.enter(13, address="school") == "at_capacity"


def test_nobody_makes_way_for_a_join_that_is_refused_anyway():
    hall = Hall(max_entrants=1)
    hall.enter(1, None)
    hall.run(4)
    assert hall.do(2, Join("careful\u20101")) == ["name_taken"]
    hall.obey(SetEntries(False))
    assert hall.enter(2) == "at_capacity"
    assert hall.ladder["e1"].connected


def test_someone_who_has_played_takes_the_seat_of_the_newest_name_from_the_fullest_address():
    hall = hall_where_e1_has_played(secret="key", address="home")
    hall = Hall(0, hall.saved(), max_entrants=4, max_ticks=5)
    for number, address in (2, "farm"), (3, "farm"), (4, "farm"), (5, "school"):
        hall.enter(number, address=address)
    hall.run(until=lambda: all(row.games for row in hall.ladder.values() if not row.bot))
    hall.do(2, Disconnect())
    hall.enter(2, address="farm")
    hall.obey(StartFinal(names=("e4", "e5"), id="f"))

    assert hall.enter(6, address="home") == "at_capacity"
    assert hall.enter(1, secret="key", address="home").name == "e1"
    assert hall.heard[3] == ["kicked"]


def test_a_reset_keeps_the_protected_names_that_have_played():
    hall = hall_where_e1_has_played(secret="key")
    hall.obey(ResetLadder())
    hall.run(1000)
    assert hall.enter(1, secret="guess") == "wrong_secret"


def test_a_finalist_always_gets_her_seat_back():
    hall = Hall(1, max_entrants=3)
    hall.enter(2, secret="key")
    hall.obey(StartFinal(names=("e1", "e2"), id="f"))
    hall.do(2, Disconnect())
    hall.enter(8)
    hall.enter(9)
    assert hall.enter(2, secret="guess") == "wrong_secret"
    assert hall.enter(2, secret="key").name == "e2"
    assert hall.ladder["e1"].connected


@pytest.mark.parametrize("secret", [None, "key"])
@pytest.mark.parametrize("goodbye", [Leave(), Disconnect()])
def test_a_name_that_never_played_leaves_no_row(secret, goodbye):
    hall = Hall(2, bots=[])
    hall.obey(StartFinal(names=("e1", "e2"), id="f"))
    hall.do(9, Join("passer-by", secret))
    assert "passer-by" in hall.ladder
    hall.do(9, goodbye)
    assert set(hall.ladder) == {"e1", "e2"}


def test_a_new_class_finds_no_name_rating_or_champion_and_may_enter():
    hall = hall_where_e1_has_played(secret="key")
    hall.run(1000)
    hall.enter(2, secret="key")
    hall.enter(3)
    hall.obey(StartFinal(names=("e2", "e3"), id="f"))
    hall.obey(SetEntries(False))
    hall.run(until=lambda: hall.final["champion"])
    hall.obey(NewClass())
    assert hall.heard[2] == ["kicked"]

    hall = Hall(0, hall.saved())
    assert hall.final is None
    assert {(row.bot, row.games) for row in hall.ladder.values()} == {(True, 0)}
    assert hall.enter(1, secret="key", returning=True) == "kicked"
    assert hall.enter(1, secret="another").name == "e1"
    hall.do(1, Disconnect())
    assert hall.enter(1, secret="another", returning=True).name == "e1"
    assert hall.enter(2, secret="another").name == "e2"


def test_the_host_sees_each_names_address_and_removes_several_or_none():
    hall = hall_where_e1_has_played(address="farm")
    hall.enter(2, address="farm")
    hall.enter(3, address="home")
    addresses = {row["name"]: row["address"] for row in hall.room.view("entrants", {})}
    assert addresses == {"e1": "farm", "e2": "farm", "e3": "home"}
    with pytest.raises(MistakeError, match="no entrant"):
        hall.obey(RemoveEntrant(names=("e3", "nobody")))
    hall.obey(RemoveEntrant(names=("e1", "e2")))
    assert [row["name"] for row in hall.room.view("entrants", {})] == ["e3"]
    hall.enter(4, address="home")
    hall.enter(5, address="farm")
    hall.obey(RemoveEntrant(address="home"))
    assert [row["name"] for row in hall.room.view("entrants", {})] == ["e5"]
