"""A contest's final, driven by hand."""

from collections import Counter

import pytest

from snakehall.brains.house_bots.careful import move as careful
from snakehall.games.snake.board import Heading
from snakehall.rooms.commands import Disconnect
from snakehall.rooms.contest.final import in_seeding_order
from snakehall.rooms.contest.ladder import Row
from snakehall.rooms.contest.messages import (
    RemoveEntrant,
    ResetLadder,
    StartFinal,
    StopFinal,
)
from snakehall.rooms.snake.messages import GameStart, Turn
from snakehall.rooms.snake.orders import Pause, Resume
from tests.rooms.hall import Hall, into_the_wall


@pytest.mark.parametrize("count", [2, 3, 8, 13])
def test_a_final_has_byes_for_the_best_and_ends_in_placings(count):
    hall, names = Hall(count, max_ticks=12), [f"e{n}" for n in range(1, count + 1)]
    hall.steered = dict.fromkeys(hall.steered, into_the_wall) | {2: careful}
    hall.obey(StartFinal(names=tuple(names), id="f"))
    first = hall.final["rounds"][0]
    byes = sorted(duel["winner"] for duel in first if None in duel["names"])
    assert byes == sorted(names)[: 2 * len(first) - count]
    most_at_once = Counter()

    def ended():
        if duels := hall.room._final.playing:
            most_at_once[hall.room._final.bracket.is_featured, len(duels) > 1] += 1
        return hall.final["champion"]

    hall.run(until=ended)
    (result,) = hall.results
    assert (result.id, result.standings[0].name, hall.final["champion"]) == ("f", "e2", "e2")
    assert [p.rank for p in result.standings] == [1, 2, 3, 3, 5, 5, 5, 5, 9, 9, 9, 9, 9][:count]
    assert (True, True) not in most_at_once and ((False, True) in most_at_once) == (count > 8)
    hall.obey(StopFinal())
    hall.run(3)
    assert hall.final is None and hall.told(1, GameStart)[-1].id.startswith("ladder")


def test_three_draws_give_the_higher_seed_a_game_that_is_no_win():
    hall = Hall(2, max_health=1)
    hall.obey(StartFinal(names=("e2", "e1"), id="f"))
    hall.run(until=lambda: hall.final["champion"])
    ((duel,),) = hall.final["rounds"]
    assert (duel["wins"], duel["given"], duel["winner"]) == ([0, 0], [2, 0], "e1")
    assert [placing.crowns for placing in hall.results[0].standings] == [0, 0]
    assert len(hall.told(1, GameStart)) == 6


def test_an_entrants_record_says_how_its_final_stands():
    def fates():
        return [hall.room.view("entrant", {"name": f"e{n}"})["final"] for n in (1, 2, 3, 4)]

    hall = Hall(4, max_health=1)
    assert fates() == [None] * 4
    hall.obey(StartFinal(names=("e1", "e2", "e3"), id="f"))
    assert fates() == ["in", "in", "in", "left out"]
    hall.run(until=lambda: "out" in fates())
    assert fates() == ["in", "in", "out", "left out"]
    hall.run(until=lambda: hall.final["champion"])
    assert fates() == ["champion", "out", "out", "left out"]


def test_an_absent_finalist_has_30_s_which_a_pause_and_a_restart_do_not_use_up():
    hall = Hall(2)
    hall.obey(StartFinal(names=("e1", "e2"), id="f"))
    hall.do(1, Disconnect())
    hall.run(20)
    hall.obey(Pause())
    hall.run(100)
    assert hall.final["paused"]
    assert hall.final["waiting"] == [{"name": "e1", "seconds": None}]
    hall.obey(Resume())
    hall.run(20)
    hall = Hall(0, hall.saved())
    hall.enter(2)
    hall.run(29)
    assert hall.final["waiting"] == [{"name": "e1", "seconds": 1}]
    hall.run(2)
    assert hall.final["champion"] == "e2"
    assert hall.final["rounds"][0][0]["forfeit"]
    assert hall.final["waiting"] == []


def duel_in_which_e1_falls_silent():
    hall = Hall()
    hall.enter(1, careful, secret="key")
    hall.enter(2, careful)
    hall.obey(StartFinal(names=("e1", "e2"), id="f"))
    hall.run(0.1)
    hall.steered[1] = None
    hall.run(until=lambda: hall.final["waiting"])
    assert hall.final["rounds"][0][0]["wins"] == [0, 1]
    return hall


def test_a_finalist_whose_link_dies_in_silence_has_her_30_s():
    hall = duel_in_which_e1_falls_silent()
    assert hall.final["waiting"] == [{"name": "e1", "seconds": 30}]
    hall.run(29)
    hall.steered[2] = into_the_wall
    hall.do(1, Disconnect())
    hall.enter(1, careful, secret="key")
    hall.run(until=lambda: hall.final["champion"])
    assert hall.final["rounds"][0][0]["wins"] == [2, 1]


@pytest.mark.parametrize("stalls", [False, True])
def test_silence_is_excused_once_in_a_duel(stalls):
    hall = duel_in_which_e1_falls_silent()
    if stalls:
        hall.do(1, Turn(Heading.UP, tick=0))
    hall.run(15)
    assert (hall.final["champion"] == "e2") == stalls
    hall.run(30)
    assert hall.final["rounds"][0][0]["wins"] == [0, 2]


@pytest.mark.parametrize("restarts", [False, True])
def test_a_removed_finalist_forfeits_and_a_stranger_cannot_win_under_the_name(restarts):
    hall = Hall(4, max_ticks=5)
    hall.obey(StartFinal(names=("e1", "e2", "e3", "e4"), id="f"))
    hall.obey(RemoveEntrant("e2"))
    if restarts:
        hall = Hall(4, hall.saved(), max_ticks=5)
    else:
        hall.enter(2, careful)
    hall.run(until=lambda: hall.final["champion"])
    duel = hall.final["rounds"][0][1]
    assert (duel["names"], duel["winner"], duel["forfeit"]) == (["e2", "e3"], "e3", True)
    assert hall.told(2, GameStart) == []


def test_closing_the_room_keeps_what_was_decided():
    hall = Hall(4, max_ticks=12)
    hall.steered = dict.fromkeys(hall.steered, into_the_wall) | {4: careful}
    hall.obey(StartFinal(names=("e1", "e2", "e3", "e4"), id="f"))
    hall.run(until=lambda: hall.final["rounds"][0][0]["winner"])
    ((result, _, is_provisional),) = hall.room.close(hall.now).results
    assert is_provisional
    placings = {placing.name: (placing.rank, placing.crowns) for placing in result.standings}
    assert placings == {"e2": (1, 0), "e3": (1, 0), "e4": (1, 2), "e1": (4, 0)}


def test_a_finals_replays_say_their_stage():
    hall = Hall(3, max_ticks=12)
    hall.steered = dict.fromkeys(hall.steered, into_the_wall) | {3: careful}
    hall.obey(StartFinal(names=("e1", "e2", "e3"), id="f"))
    hall.run(until=lambda: hall.final["champion"])
    titles = [replay.messages[0].title for replay in hall.replays]
    assert titles == ["Semi-final, game 1", "Semi-final, game 2", "Final, game 1", "Final, game 2"]


def test_finalists_who_were_removed_come_last_and_none_is_champion():
    hall = Hall(3, max_ticks=12)
    hall.steered = dict.fromkeys(hall.steered, into_the_wall) | {2: careful}
    hall.obey(StartFinal(names=("e1", "e2", "e3"), id="f"))
    hall.run(until=lambda: hall.final["rounds"][0][1]["winner"])
    hall.do(1, Disconnect())
    hall.obey(ResetLadder())
    hall.obey(RemoveEntrant(names=("e1", "e2")))
    hall.run(until=lambda: hall.final["champion"])
    assert hall.final["champion"] == "(removed)"
    assert hall.results[0].standings[0].name == "e3"


def test_one_lucky_game_makes_no_top_seed():
    lucky = Row(None, "lucky", rating=28.6, uncertainty=7.7, games=1, sure_rating=20.9)
    proven = Row(1, "proven", rating=27, uncertainty=2.5, games=20, sure_rating=24.5)
    assert in_seeding_order({"lucky": lucky, "proven": proven}) == ["proven", "lucky"]
