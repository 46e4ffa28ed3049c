"""A contest's final, driven by hand."""

from collections import Counter

import pytest

from snakehall.brains.house_bots.careful import move as careful
from snakehall.rooms.commands import Disconnect
from snakehall.rooms.contest.messages import (
    StartFinal,
    StopFinal,
)
from snakehall.rooms.snake.messages import GameStart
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


def test_three_draws_go_to_the_higher_seed():
    hall = Hall(2, max_health=1)
    hall.obey(StartFinal(names=("e2", "e1"), id="f"))
    hall.run(until=lambda: hall.final["champion"])
    assert hall.final["rounds"] == [[{"names": ["e1", "e2"], "wins": [2, 0], "winner": "e1"}]]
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
    hall.obey(Resume())
    hall.run(20)
    hall = Hall(0, hall.room.checkpoint())
    hall.enter(2)
    hall.run(29)
    assert hall.final["champion"] is None
    hall.run(2)
    assert hall.final["champion"] == "e2"
