import pytest

from snakehall.mistakes import MistakeError
from snakehall.results import Placing, Result
from snakehall.rooms.commands import Disconnect
from snakehall.rooms.roster import Roster
from snakehall.rooms.snake.orders import Pause, Resume, SetSpeed, StartRound, Step, StopRound
from snakehall.rooms.snake.rounds import Round, RoundScore
from tests.rooms.table import Table

KEYS = {"snake_win_length": 6, "food_count": 0}


def test_a_round_from_countdown_to_podium():
    table = Table(**KEYS)
    table.join(1, "ana")
    table.join(2, "bo")
    table.feed(1)
    table.tick()
    table.feed(1)
    table.tick()
    table.obey(StartRound(2, 1, "r"))
    start = table.snake("ana").body
    assert table.snake("bo").crowns == 0
    assert (table.tick(5).state.status.round.phase, table.snake("ana").body) == ("playing", start)
    table.feed(0)
    table.tick()
    table.do(1, Disconnect())
    table.join(3, "late")
    assert table.tick(4).state.status.round.seconds_left == 1
    table.tick(5)
    assert table.events == [
        Result("r", (Placing(1, "ana", 0, 1), Placing(2, "bo", 0), Placing(2, "late", 0)))
    ]
    assert table.results == table.events
    assert table.tick(49).state.status.round.phase == "over"
    assert table.tick().state.status.round is None


@pytest.mark.parametrize(("players", "sendings"), [(10, 0), (16, 6), (60, 2)])
def test_a_ranking_that_outgrows_the_clock_is_sent_as_it_changes(players, sendings):
    table = Table(max_players=60, food_count=0, leaderboard_interval_ticks=1000)
    for number in range(players):
        table.join(number, f"bot-{number}")
    table.obey(StartRound(60, 0, "r"))
    table.tick(6)
    assert table.tick(3).leaderboard is None

    frames = []
    for _ in range(6):
        table.room.round.tallies[table.room.roster.named("bot-0").id].food += 1
        frames.append(table.tick())
    assert len([frame for frame in frames if frame.leaderboard]) == sendings


def test_the_tie_breaks():
    tallies = [
        RoundScore("d", False, 0, 9, 0),
        RoundScore("c", False, 1, 2, 1),
        RoundScore("b", False, 1, 2, 0),
        RoundScore("a", False, 1, 3, 5),
    ]
    placings = Round("r", 1, 0, tallies={each.name: each for each in tallies}).placings(Roster())
    assert [(p.rank, p.name) for p in placings.values()] == [(1, "a"), (2, "b"), (3, "c"), (4, "d")]


def test_one_round_at_a_time_and_a_called_off_countdown_has_no_result():
    room = Table().room
    room.obey(StartRound(), 0)
    with pytest.raises(MistakeError, match="under way"):
        room.obey(StartRound(), 0)
    assert (room.obey(StopRound(), 0).results, room.round) == ([], None)


def test_a_pause_stops_snakes_and_clock_and_shows_only_changes():
    table = Table()
    table.obey(StartRound(1, 0, "r"))
    table.obey(Pause())
    assert table.tick().state.status.paused and table.tick(50) is None
    table.join(1, "ana")
    (before,) = table.tick().state.snakes
    table.obey(Step())
    table.obey(Step())
    assert table.snake("ana").body[1] == before.body[0]
    table.obey(Resume())
    assert table.tick(3).state.status.round.phase == "playing"


def test_a_round_and_a_speed_survive_a_checkpoint_but_a_new_config_wins():
    table = Table(**KEYS)
    table.join(1, "ana")
    table.obey(StartRound(10, 0, "r"))
    table.tick()
    table.feed(0)
    table.tick(10)
    table.obey(SetSpeed(100))
    saved = table.saved()
    assert Table(checkpoint=saved, **KEYS).room.status() == table.room.status()
    assert Table(checkpoint=saved, tick_ms=50).room.period_ms == 50
