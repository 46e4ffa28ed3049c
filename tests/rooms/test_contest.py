"""A contest room, driven by hand."""

import math
from collections import Counter, defaultdict
from itertools import pairwise

import pytest

from snakehall import Game
from snakehall.brains.directions import heading_of
from snakehall.brains.house_bots.careful import move as careful
from snakehall.brains.house_bots.greedy import move as greedy
from snakehall.games.snake.board import Heading
from snakehall.mistakes import MistakeError
from snakehall.replays.snapshot import position_of
from snakehall.replays.state import State
from snakehall.rooms.commands import Disconnect, Join, Leave, Watched
from snakehall.rooms.contest.messages import (
    RemoveEntrant,
    ResetLadder,
    SetEntries,
    StartFinal,
    StopFinal,
)
from snakehall.rooms.notices import Joined
from snakehall.rooms.outputs import Notice
from snakehall.rooms.snake.messages import GameOver, GameStart, Respawn, Turn
from snakehall.rooms.snake.orders import Pause, Resume
from tests.rooms.table import Table


class Hall(Table):
    """Entrants are named by their numbers. Those in `steered` answer each state at once."""

    def __init__(self, entrants=0, checkpoint=None, **keys):
        self.log, self.frames, self.stale, self.steered = defaultdict(list), [], [], {}
        super().__init__("battle", checkpoint, contest=True, **keys)
        for number in range(1, entrants + 1):
            self.enter(number)

    def enter(self, number, brain=greedy, **fields):
        self.steered[number] = brain
        return self.do(number, Join(f"e{number}", **fields))[0]

    def run(self, seconds=math.inf, until=lambda: False):
        end = self.now + min(seconds, 3600)
        while not until() and self.room.due <= end:
            self.now = max(self.now, self.room.due)
            self.heard.clear()
            self._collect(self.room.advance(self.now))
            for number, messages in list(self.heard.items()):
                self._answer(number, messages[-1])
        assert seconds < math.inf or until()
        self.now = self.now if until() else end

    def _answer(self, number, state):
        if isinstance(state, State) and (brain := self.steered.get(number)):
            game = Game(position_of(state, self.room.rules, {}), f"e{number}")
            if game.alive:
                self.do(number, Turn(heading_of(brain(game) or "up"), tick=state.tick))

    def _collect(self, effects):
        self.frames += super()._collect(effects)
        self.stale += effects.stale_replays
        for notice in (output for output in effects.outputs if isinstance(output, Notice)):
            self.log[notice.to[1]].append(notice.message)

    def told(self, number, kind):
        return [message for message in self.log[number] if isinstance(message, kind)]

    def tick_of(self, number):
        return self.told(number, State)[-1].tick

    @property
    def ladder(self):
        return {row.name: row for row in self.room.view("contest", {})["ladder"]}

    @property
    def final(self):
        return self.room.view("contest", {})["final"]


def into_the_wall(game):
    return "up"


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
    hall.run(120, until=lambda: hall.ladder["e2"].games)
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
    assert Hall(0, hall.room.checkpoint(), bots=["random"] * 3).ladder["e1"].games > 60


def test_a_featured_game_is_paced_only_while_it_is_watched():
    hall = Hall(4, bots=[])
    hall.do(0, Watched(True))
    hall.run(1.01)
    assert (
        len(hall.told(1, State)) == 6 and [f.state.status.tick_ms for f in hall.frames] == [200] * 7
    )
    assert all(a.state.tick < b.state.tick for a, b in pairwise(hall.frames))
    hall.do(0, Watched(False))
    hall.run(0.2)
    assert len(hall.frames) == 7 and len(hall.told(1, State)) == 11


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
