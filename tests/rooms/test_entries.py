"""Entries in a contest room, with workers that are simulated on a virtual clock."""

import math
from datetime import UTC, datetime

import pytest

from benchmarks.simulated_class import CAREFUL, CRASHER, FIRST_DAY, SIMPLE, SimulatedClass
from snakehall.games.snake.board import Heading
from snakehall.mistakes import MistakeError
from snakehall.rooms.commands import Watched
from snakehall.rooms.contest import thinking
from snakehall.rooms.contest.messages import RemoveEntrant, ResetLadder, SetDeadline, StartFinal
from snakehall.rooms.errands import Urgency
from snakehall.rooms.notices import Refusal
from snakehall.rooms.opening import open_room, read_checkpoint
from snakehall.rooms.reading import read_room
from snakehall.rooms.snake.messages import GameStart, Turn

SLOW = f"MOVE_S = 0.3\n{CAREFUL}"
SETTLED = 12


@pytest.fixture(autouse=True)
def soon_settled(monkeypatch):
    monkeypatch.setattr("snakehall.rooms.contest.ladder.SETTLED_AFTER_GAMES", SETTLED)


def a_class(**keys):
    return SimulatedClass(1, **{"max_ticks": 10, **keys})


def in_seconds(seconds):
    return datetime.fromtimestamp(FIRST_DAY + seconds, UTC).isoformat()


def entry_of(pupils, name):
    return pupils.room.entries.of(pupils.room.roster.named(name).id)


def refusals_of(pupils, name):
    return [each for each in pupils.heard[name] if isinstance(each, Refusal)]


def reopened(pupils, **keys):
    config = read_room("bench", {"contest": True, "max_ticks": 10, **keys}, "[bench]", 1024)
    saved = read_checkpoint(config, pupils.room.checkpoint())
    room = open_room(config, pupils.room.roster, saved, 0, pupils.room.surroundings)
    return {row.name: row for row in room.view("contest", {})["ladder"]}


def test_an_entry_plays_until_it_has_settled_and_then_only_as_an_opponent():
    pupils = a_class()
    pupils.enter("ana", CAREFUL)
    ana = pupils.settle()["ana"]
    assert (ana.hosted, ana.settled, ana.games, ana.connected) == (True, True, SETTLED, False)
    assert pupils.room.due == math.inf

    pupils.errands.clear()
    pupils.enter("bo", CAREFUL)
    assert pupils.settle()["ana"].rating == ana.rating
    assert pupils.ladder["ana"].games == SETTLED
    assert any(len(errand.documents) == 2 for errand in pupils.errands)


def test_the_ladder_is_sorted_by_rating_less_uncertainty():
    pupils = a_class()
    for name, code in {"ana": CAREFUL, "bo": SIMPLE, "cy": CRASHER}.items():
        pupils.enter(name, code)
    pupils.run_until(lambda: pupils.ladder["bo"].rank, step_s=0.1)
    rows = [row for row in pupils.ladder.values() if row.rank]
    figures = [round(row.rating - row.uncertainty, 2) for row in rows]
    assert [row.sure_rating for row in rows] == figures == sorted(figures, reverse=True)


def test_a_new_entry_starts_from_the_last_rating_and_the_same_one_changes_nothing():
    pupils = a_class()
    pupils.enter("ana", CAREFUL)
    settled = pupils.settle()["ana"]
    pupils.withdraw("ana")
    assert (pupils.ladder["ana"].rank, pupils.ladder["ana"].hosted) == (None, False)
    pupils.enter("ana", CAREFUL)
    assert pupils.settle()["ana"] == settled

    pupils.errands.clear()
    pupils.enter("ana", SIMPLE)
    fresh = pupils.ladder["ana"]
    assert (fresh.rank, fresh.games) == (None, 0)
    assert fresh.rating == pytest.approx(min(settled.rating, 27), abs=0.1)
    assert fresh.uncertainty > 2 * settled.uncertainty
    pupils.settle()
    assert [errand.urgency for errand in pupils.errands[:6]] == [Urgency.QUICK] * 5 + [
        Urgency.LADDER
    ]


def test_a_game_of_the_entry_before_neither_counts_for_a_new_one_nor_holds_it_up():
    pupils = a_class()
    pupils.enter("ana", SLOW)
    pupils.run(2)
    assert pupils.errands[-1].urgency == Urgency.LADDER
    pupils.enter("ana", CRASHER)
    pupils.run(1)
    assert pupils.ladder["ana"].games == 5
    assert pupils.settle()["ana"].wins == 0


def test_an_entry_sees_neutral_names_the_allowance_and_its_own_ticks():
    pupils = a_class(think_ms=70)
    telltale = """
def move(game):
    names = sorted(snake.name for snake in [game.me, *game.others])
    assert set(names) <= {"snake-1", "snake-2", "snake-3", "snake-4"}, names
    assert game.tick_ms == 70
    assert game.tick < 10
    return game.toward(game.food)
"""
    pupils.enter("ana", telltale)
    pupils.enter("bo", telltale)
    pupils.settle()
    pupils.connect("cy", SIMPLE)
    pupils.run_until(lambda: pupils.meetings["cy", "ana"] > 1)
    live = [each for each in pupils.errands if each.urgency == Urgency.LIVE and each.documents]
    reports = pupils.workers.do(live[-1], 0)[0].reports
    assert [report.error for report in reports.values()] == [""] * len(reports) != []
    assert entry_of(pupils, "ana").error == ""


def test_a_name_has_an_entry_or_a_program_and_never_both():
    pupils = a_class()
    pupils.connect("ana", CAREFUL)
    pupils.run(10)
    pupils.enter("ana", CRASHER)
    assert refusals_of(pupils, "ana")[-1].code == "kicked"
    assert pupils.settle()["ana"].wins == 0

    pupils.connect("ana", CAREFUL)
    refusal = refusals_of(pupils, "ana")[-1]
    assert (refusal.code, "Withdraw" in refusal.hint) == ("has_entry", True)
    del pupils.programs["ana"]
    pupils.withdraw("ana")
    pupils.connect("ana", CAREFUL)
    assert (pupils.ladder["ana"].connected, pupils.ladder["ana"].games) == (True, 0)


def test_a_server_that_plays_no_entries_lets_a_program_take_ones_place():
    pupils = a_class()
    pupils.enter("ana", CAREFUL)
    pupils.workers.hosting = "off"
    assert not pupils.ladder["ana"].hosted
    pupils.connect("ana", CAREFUL)
    assert pupils.ladder["ana"].connected


def test_an_entry_is_never_late_and_a_program_has_only_its_own_time():
    pupils = a_class(bots=[], edges="wrap")
    pupils.enter("slow", "MOVE_S = 5\ndef move(game): return game.direction")
    pupils.connect("ana", "def move(game): return 'left'", thinks_s=0.6)
    pupils.run_until(lambda: pupils.meetings["ana", "slow"], step_s=0.01)
    (live,) = pupils.room._games.running
    pupils.send("ana", Turn(Heading.UP, tick=live.view.state.tick))
    pupils.run(4.9)
    assert live.match.tick == 0
    pupils.run(5.2)
    assert live.match.tick == 2
    assert live.match.position.living["ana"].heading == Heading.UP
    assert [note.late_moves for note in live.result().notes.values()] == [0, 1]


def test_an_entry_that_fails_in_every_game_sits_out_until_it_is_replaced():
    pupils = a_class(max_ticks=60)
    pupils.enter("ana", "def move(game): return game.toward(game.food) if game.tick < 2 else 1 / 0")
    pupils.enter("trapped", "def move(game): return game.safe_moves()[0]")
    ladder = pupils.settle()
    assert (ladder["ana"].sitting_out, ladder["ana"].games, ladder["ana"].rank) == (True, 5, None)
    assert "ZeroDivisionError" in entry_of(pupils, "ana").error
    assert ladder["trapped"].settled
    pupils.enter("ana", SIMPLE)
    assert pupils.settle()["ana"].settled


def test_an_entry_that_begins_to_fail_after_a_sound_game_sits_out_too():
    pupils = a_class()
    pupils.enter("ana", SIMPLE)
    pupils.run(0)
    pupils.workers.documents[entry_of(pupils, "ana").document] = b"def move(game): 1 / 0"
    row = pupils.settle()["ana"]
    assert row.sitting_out
    assert 5 < row.games < SETTLED


def test_slow_entries_delay_no_quick_ones_rank_and_take_no_more_than_their_share():
    pupils = a_class()
    for number in range(6):
        pupils.enter(f"slow-{number}", SLOW)
    pupils.run(100)
    pupils.enter("quick", CAREFUL)
    pupils.run(1)
    assert pupils.ladder["quick"].rank
    pupils.run(30)
    assert pupils.ladder["quick"].settled
    assert not pupils.ladder["slow-0"].settled


def test_entering_again_and_again_buys_no_more_time():
    pupils = a_class()
    pupils.enter("patient", SLOW)
    for version in range(60):
        pupils.enter("pushy", f"{SLOW}  # {version}")
        pupils.run(0.5)
    hurried = [errand for errand in pupils.errands if errand.urgency == Urgency.QUICK]
    assert len(hurried) < 15


def test_a_screen_gets_unrated_games_between_entries_only_while_it_is_watched():
    pupils = a_class()
    pupils.enter("ana", CAREFUL)
    pupils.enter("bo", CAREFUL)
    settled = pupils.settle()
    pupils.send("", Watched(True))
    pupils.run(10)
    shown = {snake.name for frame in pupils.frames for snake in frame.state.snakes}
    assert {"ana", "bo"} <= shown
    assert 20 < len(pupils.frames) <= 10 * 5
    pupils.send("", Watched(False))
    assert pupils.settle() == settled


def test_a_live_game_goes_on_as_it_would_have_when_its_worker_is_lost():
    def final_positions(lose_workers):
        pupils = a_class()
        wanderer = "def move(game): return chance.choice(game.safe_moves() or ['up'])"
        pupils.enter("ana", wanderer)
        pupils.enter("bo", wanderer)
        pupils.settle()
        pupils.send("", Watched(True))
        for _ in range(8):
            pupils.run(0.2)
            if lose_workers:
                thinking._open_games.clear()
        return [snake.body for snake in pupils.frames[-1].state.snakes]

    assert final_positions(lose_workers=True) == final_positions(lose_workers=False) != []


def test_entries_are_always_present_in_a_final_and_cannot_change_during_it():
    pupils = a_class()
    names = [f"p{number}" for number in range(15)]
    for name in names:
        pupils.enter(name, SIMPLE)
    pupils.settle()
    pupils.connect("program", SIMPLE)
    pupils.run_until(lambda: pupils.ladder["program"].games)
    assert pupils.start_final(16) == {*names, "program"}
    with pytest.raises(MistakeError, match="in the final"):
        pupils.enter("p0", CAREFUL)
    while not pupils.view["final"]["champion"]:
        pupils.run(0.01)
        assert sum(len(live.plan.documents) for live in pupils.room._games.running) <= 4
    assert not any(duel["forfeit"] for duels in pupils.view["final"]["rounds"] for duel in duels)


def test_after_the_deadline_only_entries_play_until_the_ladder_is_final():
    pupils = a_class()
    pupils.enter("ana", SLOW)
    pupils.connect("program", SIMPLE)
    pupils.obey(SetDeadline(in_seconds(10)))
    pupils.run(12)
    assert pupils.view["deadline"] == in_seconds(10).replace("+00:00", "Z")
    assert not pupils.view["ladder_is_final"]
    with pytest.raises(MistakeError, match="deadline has passed"):
        pupils.enter("ana", SIMPLE)
    starts = sum(isinstance(each, GameStart) for each in pupils.heard["program"])
    games = pupils.ladder["program"].games

    pupils.run_until(lambda: pupils.view["ladder_is_final"])
    assert pupils.ladder["ana"].settled
    assert sum(isinstance(each, GameStart) for each in pupils.heard["program"]) == starts
    assert pupils.ladder["program"].games == games
    with pytest.raises(MistakeError, match="needs two"):
        pupils.obey(StartFinal())
    pupils.obey(StartFinal(names=("ana", "program")))
    pupils.run_until(lambda: pupils.view["final"]["champion"])


def test_an_extension_is_for_one_pupil_and_keeps_the_ladder_from_being_final():
    pupils = a_class()
    pupils.enter("ana", CRASHER)
    pupils.enter("bo", CRASHER)
    pupils.obey(SetDeadline(in_seconds(5)))
    pupils.obey(SetDeadline(in_seconds(100), name="bo"))
    pupils.run(50)
    assert not pupils.view["ladder_is_final"]
    pupils.enter("bo", SIMPLE)
    with pytest.raises(MistakeError, match="deadline has passed"):
        pupils.enter("ana", SIMPLE)
    pupils.run(60)
    assert pupils.view["ladder_is_final"]
    pupils.obey(SetDeadline(None))
    pupils.enter("ana", SIMPLE)


@pytest.mark.parametrize("at", ["tomorrow", "2027-03-01T17:00", "0001-01-01T00:00+23:00"])
def test_a_deadline_needs_a_date_and_an_offset(at):
    with pytest.raises(MistakeError, match="a date, a time and an offset"):
        SetDeadline(at)


def test_entries_outlast_a_restart_and_a_reset_but_not_a_change_of_allowance():
    pupils = a_class()
    pupils.enter("ana", CAREFUL)
    pupils.enter("bo", CAREFUL)
    settled = pupils.settle()
    assert reopened(pupils) == settled
    assert reopened(pupils, think_ms=20)["ana"].games == 0
    pupils.obey(ResetLadder())
    assert (pupils.ladder["ana"].hosted, pupils.ladder["ana"].games) == (True, 0)
    pupils.obey(RemoveEntrant("bo"))
    assert "bo" not in pupils.settle()
    assert pupils.ladder["ana"].settled


def test_with_no_house_bots_entries_are_rated_against_each_other():
    pupils = a_class(bots=[])
    pupils.enter("ana", CAREFUL)
    assert pupils.settle()["ana"].games == 0
    pupils.enter("bo", CRASHER)
    ladder = pupils.settle()
    assert ladder["ana"].rating > 20 > ladder["bo"].rating


def test_a_worker_thinks_for_expert_and_only_a_contest_may_have_it():
    pupils = a_class(bots=["expert"], max_ticks=3)
    pupils.connect("ana", SIMPLE)
    pupils.run_until(lambda: pupils.ladder["ana"].games)
    assert pupils.meetings["ana", "expert-1"]
    assert {errand.urgency for errand in pupils.errands} == {Urgency.LIVE}
    with pytest.raises(MistakeError, match="Only a contest can"):
        read_room("main", {"bots": ["expert"]}, "[game]", 1024)
