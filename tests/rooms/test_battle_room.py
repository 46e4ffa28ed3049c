from itertools import pairwise

import msgspec

from snakehall.games.snake.board import HEADINGS, Heading
from snakehall.replays import deltas
from snakehall.replays.state import Crown, Death
from snakehall.rooms.commands import Disconnect, Join
from snakehall.rooms.snake.messages import Draw, DroppedOut, GameOver, GameStart, Respawn, Turn
from snakehall.rooms.snake.orders import StartRound
from tests.rooms.table import Table


def battle(*names, **keys):
    table = Table("battle", restart_pause_ms=0, **keys)
    for number, name in enumerate(names, 1):
        table.join(number, name)
    table.tick()
    return table


def told(table, kind):
    return {n: m for n, messages in table.heard.items() for m in messages if isinstance(m, kind)}


def circle(table, *numbers):
    for number in numbers:
        table.do(number, Turn(HEADINGS[(table.room.game.snakes[number - 1].heading + 1) % 4]))


def test_one_game_after_another_with_whoever_is_seated():
    table = battle("ana", "bo", "cy")
    start = told(table, GameStart)[1]
    assert told(table, GameStart) == dict.fromkeys(
        [1, 2, 3], GameStart(start.id, ("ana", "bo", "cy"), 200, first_tick=table.room.tick)
    )
    table.join(4, "late")
    assert table.do(4, Respawn()) == table.do(4, Turn(Heading.UP)) == []
    circle(table, 1, 2, 3)
    table.tick()
    assert table.snake("late") is None and table.snake("ana").health == 99
    table.do(3, Turn(Heading.LEFT))
    table.do(2, Turn(Heading.LEFT, queued=True))
    circle(table, 1, 2)
    table.tick()
    assert table.events == [Death("cy", "self")] and told(table, GameOver) == {
        3: GameOver(start.id, 3)
    }
    assert table.do(3, Respawn()) == []
    table.room.game.snakes[1].health = 1
    circle(table, 1, 2)
    table.tick()
    assert table.events[:2] == [Death("bo", "hunger"), Crown("ana", 1)]
    assert told(table, GameOver) == {1: GameOver(start.id, 1), 2: GameOver(start.id, 2)}
    table.tick()
    assert len(told(table, GameStart)) == 4 and told(table, GameStart)[4].id != start.id


def test_deaths_on_one_tick_share_a_rank_and_win_nothing():
    table = battle("ana", "bo", max_health=1)
    table.tick()
    assert [over.rank for over in told(table, GameOver).values()] == [1, 1]
    assert not any(isinstance(event, Crown) for event in table.events)
    assert Draw() in table.events


def test_a_snake_that_dies_alone_has_not_drawn():
    table = battle("ana", max_health=1)
    table.tick()
    assert table.events == [Death("ana", "hunger")]


def test_everyone_is_told_who_dropped_out_and_so_is_she_when_she_is_back():
    table = battle("ana", "bo", "cy")
    table.do(1, Disconnect())
    table.tick()
    assert table.events == [DroppedOut("ana")]
    assert table.do(4, Join("ana", keep=True))[1:] == [DroppedOut("ana")]
    table.do(4, Disconnect())
    assert table.do(5, Join("ana", keep=True))[1:] == []
    table.tick()
    assert DroppedOut("ana") not in table.events


def test_someone_who_is_back_before_the_next_tick_is_told_once_that_she_dropped_out():
    table = battle("ana", "bo", "cy")
    table.do(1, Disconnect())
    assert table.do(4, Join("ana", keep=True))[1:] == []
    table.tick()
    assert table.events == [DroppedOut("ana")]


def test_a_removed_name_is_not_shown_dropping_out():
    table = battle("rude", "bo", "cy")
    table.room.remove_names(frozenset({"rude"}), table.now)
    table.tick()
    assert table.events == []


def test_a_result_is_shown_for_the_whole_pause():
    table = Table("battle", max_health=1)
    table.join(1, "ana")
    table.join(2, "bo")
    table.tick(8 + 15 + 1)  # the wait for players, the held start, and the tick that starves both
    assert Draw() in table.events
    assert table.tick(14).state.status.restarting
    assert not table.tick().state.status.restarting


def test_at_the_tick_limit_the_longer_wins():
    table = battle("ana", "bo", max_ticks=1)
    table.feed(1)
    table.tick()
    assert {n: over.rank for n, over in told(table, GameOver).items()} == {1: 2, 2: 1}


def test_nobody_waits_for_a_snake_that_is_alone_and_a_restart_starts_a_game():
    table = battle("ana")
    table.join(2, "bo")
    table.tick()
    assert list(told(table, GameOver)) == [1] and list(told(table, GameStart)) == [1, 2]
    table = Table("battle", table.saved(), restart_pause_ms=0)
    table.join(1, "ana")
    table.join(2, "bo")
    table.tick()
    assert list(told(table, GameStart)) == [1, 2]


def test_deltas_carry_health_and_doubled_tails():
    table = Table("battle", restart_pause_ms=0, bots=4)
    states = [table.tick().state for _ in range(150)]
    for old, new in pairwise(states):
        assert deltas.apply(old, deltas.diff(old, new)) == new
    assert max(len(snake.body) for state in states for snake in state.snakes) > 5


def test_older_presets_send_nothing_new():
    table = Table("arena")
    table.join(1, "ana")
    assert b"health" not in msgspec.json.encode(table.tick().state)


def test_royale_shows_its_hazards_in_states_and_in_the_deltas_where_they_change():
    table = Table("royale", restart_pause_ms=0, shrink_every_ticks=2, food_count=0, seed=1)
    table.join(1, "ana")
    states = [table.tick().state]
    while not any(isinstance(event, Death) for event in table.events):
        circle(table, 1)
        states.append(table.tick().state)
    assert table.events[0] == Death("ana", "hazard")
    states.append(table.tick().state)

    assert [len(state.hazards) for state in states[:4]] == [0, 0, 11, 11]
    assert states[-1].hazards == ()  # the next game has begun
    for old, new in pairwise(states):
        wire = msgspec.json.encode(deltas.diff(old, new))
        assert (b"hazards" in wire) == (old.hazards != new.hazards)
        assert deltas.apply(old, msgspec.json.decode(wire, type=deltas.Delta)) == new


def test_other_rules_say_nothing_of_hazards():
    assert b"hazards" not in msgspec.json.encode(battle("ana").tick().state)


def test_whoever_takes_over_a_living_snake_hears_when_its_game_began():
    table = Table("battle", restart_pause_ms=0)
    table.join(1, "ana", secret="key")
    table.join(2, "bo")
    table.tick()
    start = told(table, GameStart)[1]
    table.tick()
    table.join(3, "ana", secret="key")
    table.tick()
    assert told(table, GameStart) == {3: start}


def test_in_a_round_each_later_start_is_held_and_the_clock_runs_on():
    table = Table("battle", restart_pause_ms=1000)
    for number, name in (1, "ana"), (2, "bo"):
        table.join(number, name)
    table.obey(StartRound(id="r", seconds=60, countdown_s=0))
    while not table.room.status().restarting or table.room.round.phase != "playing":
        table.tick()
    while table.room.status().restarting:
        table.tick()
    left_s = table.room.status().round.seconds_left
    assert table.tick(5) is None
    assert table.room.status().round.seconds_left == left_s - 1
