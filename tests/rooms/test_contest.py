"""A contest room, driven by hand."""

import math
from collections import Counter
from itertools import pairwise

import pytest

from snakehall.brains.house_bots.careful import move as careful
from snakehall.brains.house_bots.greedy import move as greedy
from snakehall.games.snake.board import Heading
from snakehall.mistakes import MistakeError
from snakehall.replays.state import State
from snakehall.rooms.commands import Disconnect, Join, Leave, Watched
from snakehall.rooms.contest.messages import (
    RemoveEntrant,
    ResetLadder,
    SetEntries,
    StartFinal,
)
from snakehall.rooms.notices import Joined
from snakehall.rooms.snake.messages import GameOver, GameStart, Respawn, Turn
from tests.rooms.hall import Hall, into_the_wall


def test_entrants_meet_each_other_and_get_only_their_own_games():
    hall = Hall(8, min_move_ms=5, max_ticks=15, bots=[])
    hall.run(6)
    (joined,), starts, states = (hall.told(1, kind) for kind in (Joined, GameStart, State))
    met = Counter(name for start in starts for name in start.names if name != "e1")
    assert set(met) == {f"e{n}" for n in range(2, 9)} and max(met.values()) < 2 * min(met.values())
    assert all(a.tick < b.tick for a, b in pairwise(states)) and states[0].status.tick_ms == 500
    assert {s.id for state in states for s in state.snakes if s.name == "e1"} == {joined.id}
    assert [over.id for over in hall.told(1, GameOver)] == [s.id for s in starts][
        : len(hall.told(1, GameOver))
    ]
    assert hall.frames == []


def test_a_game_moves_when_all_have_answered_and_a_passed_tick_is_dropped():
    hall = Hall(bots=[])
    hall.enter(1, None)
    hall.enter(2, None)
    hall.run(0.31)
    tick, began = hall.tick_of(1), 0.3
    hall.do(1, Turn(Heading.LEFT, tick=tick))
    hall.do(1, Turn(Heading.DOWN, tick=tick))
    assert hall.do(2, Turn(Heading.DOWN, tick=tick - 1)) == hall.do(2, Respawn()) == []
    assert hall.room.due == pytest.approx(began + 0.5)
    hall.do(2, Turn(Heading.RIGHT))
    assert hall.room.due == pytest.approx(began + 0.05)
    hall.run(0.05)
    assert [snake.dir for snake in hall.told(1, State)[-1].snakes] == [Heading.DOWN, Heading.RIGHT]


@pytest.mark.parametrize("skips", [False, True])
def test_a_program_with_no_ticks_catches_up_after_a_late_answer(skips):
    hall = Hall(bots=[], edges="wrap", seed=3)
    hall.enter(1, None)
    hall.enter(2)
    hall.run(0.81)
    tick = hall.tick_of(1)
    hall.do(1, Turn(Heading.UP))  # to the state before, unless it has skipped that
    hall.run(0.2)
    assert hall.tick_of(1) == tick
    for _ in range(3 if skips else 1):
        before = hall.tick_of(1)
        hall.do(1, Turn(Heading.UP))
        hall.run(until=lambda tick=before: hall.tick_of(1) > tick)
    hall.do(1, Turn(Heading.UP))
    assert hall.room.due == pytest.approx(hall.now + 0.05)


def test_leaving_saves_no_rating_and_a_secret_keeps_the_name():
    hall = Hall(1, max_entrants=2)
    hall.enter(2, secret="key")
    assert hall.enter(3) == "at_capacity"
    hall.run(0.31)
    hall.do(2, Leave())
    hall.run(120, until=lambda: "e2" in hall.ladder and hall.ladder["e2"].games)
    assert (
        hall.room.view("entrant", {"name": "e2"})["recent"][0].cause
        and not hall.ladder["e2"].connected
    )
    hall.do(1, Disconnect())
    hall.run(1000)
    assert hall.room.due == math.inf and len(hall.told(2, GameStart)) == 1
    assert hall.enter(2) == "wrong_secret" and hall.enter(2, secret="key").name == "e2"
    assert hall.do(9, Join("careful-1")) == ["name_taken"]


def test_an_entrant_that_stops_answering_sits_out_with_its_rating_until_it_answers():
    hall = Hall(4, max_ticks=10)
    hall.run(until=lambda: hall.ladder["e1"].games > 8)
    hall.steered[1] = None
    hall.run(until=lambda: hall.ladder["e1"].sitting_out)
    hall.run(2)
    before = hall.ladder["e1"]
    hall.log.clear()
    hall.run(20)
    assert hall.ladder["e1"].rating == before.rating
    assert hall.ladder["e1"].games == before.games
    assert {over.sitting_out for over in hall.told(1, GameOver)} == {True}
    assert not any("e1" in start.names for start in hall.told(2, GameStart))

    hall.steered[1] = greedy
    hall.run(10)
    assert not hall.ladder["e1"].sitting_out
    assert hall.ladder["e1"].games > before.games


def test_outliving_a_silent_name_is_no_win():
    hall = Hall(1, bots=[])
    hall.enter(2, None)
    hall.run(20)
    assert hall.told(1, GameOver)
    assert hall.ladder["e1"].games == 0
    assert hall.replays == []


def test_an_entrant_is_told_of_its_late_moves():
    hall = Hall(1, max_ticks=4, edges="wrap")
    hall.run(0.31)
    hall.steered[1] = None
    hall.run(until=lambda: hall.ladder["e1"].games)
    entrant = hall.room.view("entrant", {"name": "e1"})
    assert entrant["late_moves"] == entrant["recent"][0].turns - 1 > 0


def test_a_better_bot_climbs_and_old_replays_go():
    hall = Hall(bots=["random"] * 3, max_ticks=25)
    hall.enter(1, into_the_wall)
    hall.run(until=lambda: hall.ladder["e1"].games)
    assert hall.ladder["e1"].rank is None
    hall.run(until=lambda: hall.ladder["e1"].games > 40)
    assert hall.ladder["e1"].rank == 4
    hall.do(1, Disconnect())
    hall.enter(1, careful)
    hall.run(until=lambda: hall.ladder["e1"].games > 60)
    assert hall.ladder["e1"].rank == 1
    assert len({lines.id for lines in hall.replays} - set(hall.stale)) == 10
    assert Hall(0, hall.saved(), bots=["random"] * 3).ladder["e1"].games > 60


def test_a_featured_game_is_paced_only_while_it_is_watched():
    hall = Hall(bots=[])
    for number in range(1, 5):
        hall.enter(number, careful)
    hall.do(0, Watched(True))
    hall.run(1.01)
    assert (
        len(hall.told(1, State)) == 6 and [f.state.status.tick_ms for f in hall.frames] == [200] * 7
    )
    assert all(a.state.tick < b.state.tick for a, b in pairwise(hall.frames))
    hall.do(0, Watched(False))
    hall.run(0.2)
    assert len(hall.frames) == 7 and len(hall.told(1, State)) == 10


def test_a_newcomers_game_is_not_slowed_while_another_can_be_featured():
    hall = Hall(2, snakes_per_game=2, max_ticks=20, bots=[])
    hall.run(until=lambda: hall.ladder["e1"].rank)
    games = len(hall.told(1, GameStart))
    hall.run(until=lambda: len(hall.told(1, GameStart)) > games)
    hall.enter(3)
    hall.enter(4)
    hall.run(until=lambda: hall.told(3, GameStart))
    hall.do(0, Watched(True))
    hall.run(0.001)
    assert {snake.name for snake in hall.room.state().snakes} == {"e1", "e2"}


def test_the_host_closes_entries_removes_names_and_resets():
    hall = Hall(3, max_ticks=3, min_move_ms=5)
    with pytest.raises(MistakeError, match="needs two"):
        hall.obey(StartFinal())
    hall.run(until=lambda: hall.ladder["e3"].rank)
    hall.obey(SetEntries(False))
    hall.do(1, Disconnect())
    assert hall.enter(4) == "at_capacity" and hall.enter(1).name == "e1"
    hall.obey(RemoveEntrant("e2"))
    assert hall.heard[2][-1] == "kicked" and "e2" not in hall.ladder
    hall.obey(StartFinal(id="f"))
    hall.run(0.001)
    hall._collect(hall.room.remove_names(frozenset(["e3"]), hall.now))
    hall.run(1)
    assert "e3" not in str(hall.room.view("contest", {})) and hall.final["champion"] == "e1"
    hall.obey(ResetLadder())
    assert {row.games for row in hall.ladder.values()} == {0} and "e1" in hall.ladder


@pytest.mark.parametrize("preset", ["race", "arena", "survival"])
def test_any_preset_whose_bodies_collide(preset):
    hall = Hall(2, rules=preset, max_ticks=20)
    hall.run(until=lambda: hall.ladder["e1"].games)
    with pytest.raises(MistakeError, match="bodies collide"):
        Hall(rules="crowns")


def test_a_replay_that_has_been_shown_stays_for_ten_minutes_and_a_restart():
    slow = {"max_ticks": 2, "min_move_ms": 2000, "move_ms": 2000}
    hall = Hall(**slow)
    hall.enter(1)
    hall.run(until=lambda: hall.ladder["e1"].games)
    shown = hall.room.view("entrant", {"name": "e1"})["recent"][0].id
    hall.room.keep_what_is_listed("entrant", {"name": "e1"}, hall.now)
    hall.run(590)
    assert hall.stale
    assert shown not in hall.stale
    hall = Hall(1, hall.saved(), **slow)
    hall.run(590)
    assert shown not in hall.stale
    hall.run(20)
    assert shown in hall.stale


def test_a_replay_counts_its_turns_from_zero():
    hall = Hall(1, max_ticks=3)
    hall.run(until=lambda: hall.ladder["e1"].games > 2)
    ticks = [line.tick for line in hall.replays[-1].messages if hasattr(line, "tick")]
    assert ticks == [0, 1, 2, 3]
    assert hall.room.view("entrant", {"name": "e1"})["recent"][0].tick <= 3


def test_a_loss_to_the_house_bots_counts_as_soon_as_a_win_would():
    hall = Hall()
    hall.enter(1, into_the_wall)
    hall.run(until=lambda: hall.told(1, GameOver))
    hall.run(0.6)
    assert hall.ladder["e1"].games


def test_only_a_newcomers_games_are_cut_short(monkeypatch):
    monkeypatch.setattr("snakehall.rooms.contest.ladder_stage.TRIAL_TICKS", 3)
    hall = Hall(bots=["careful"], max_ticks=6)
    hall.enter(1, careful)
    hall.run(until=lambda: hall.ladder["e1"].games == 7)
    recent = hall.room.view("entrant", {"name": "e1"})["recent"]
    assert [note.turns for note in reversed(recent)] == [3, 3, 3, 3, 3, 6, 6]


@pytest.mark.parametrize("preset", ["royale", "constrictor"])
def test_the_ladder_ranks_entrants_under_battlesnakes_other_rules(preset):
    hall = Hall(2, preset=preset, seed=1, min_move_ms=5)
    hall.run(until=lambda: all(hall.ladder[name].rank for name in ("e1", "e2")))
    states = hall.told(1, State)
    assert any(state.hazards for state in states) == (preset == "royale")
    assert any(state.foods for state in states) == (preset == "royale")


@pytest.mark.parametrize(("preset", "has_key"), [("royale", True), ("battle", False)])
def test_an_empty_screen_lists_hazards_if_the_rules_have_them(preset, has_key):
    state = Hall(preset=preset).room.state()
    assert (state.hazards == ()) == has_key


def test_a_program_that_comes_back_hears_when_its_game_began():
    hall = Hall(max_ticks=10, edges="wrap")
    hall.enter(1, secret="key")
    hall.run(until=lambda: len(hall.told(1, GameStart)) == 2)
    start = hall.told(1, GameStart)[-1]
    assert start.first_tick == hall.tick_of(1) > 1
    hall.run(0.1)
    assert hall.do(2, Join("e1", secret="key"))[1] == start
