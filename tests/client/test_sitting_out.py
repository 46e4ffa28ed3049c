"""A brain that fails sends no turn, so that a contest can let it sit out."""

import pytest

from snakehall.client.online_bot import _Outcomes
from snakehall.players.console import Console
from snakehall.rooms.snake.messages import GameOver
from tests.battlesnake_bot import battlesnake_bot
from tests.processes import running_forked, wait_for

CONFIG = "[rooms.contest]\nmin_move_ms = 5\nmove_ms = 200\nmax_ticks = 10"


@pytest.fixture
def contest(serve):
    return serve(CONFIG, "--trace")


def enter(contest, brain):
    url = f"{contest.url}/play/contest"
    return running_forked("bot", brain, url, "--name", "ana")


def test_a_brain_that_raises_sends_no_turn_and_one_that_returns_none_does(contest, tmp_path):
    brain = tmp_path / "brain.py"
    calls = tmp_path / "calls.txt"
    calls.touch()
    brain.write_text(f"def move(game):\n    print(file=open({str(calls)!r}, 'a'))\n    1 / 0")
    with enter(contest, brain):
        wait_for(lambda: calls.read_text().count("\n") >= 3)
        assert "sent Turn" not in contest.output
        brain.write_text("def move(game):\n    return None")
        wait_for(lambda: "sent Turn" in contest.output)


def test_a_battlesnake_bot_that_gives_no_answer_sends_no_turn(contest):
    with battlesnake_bot() as bot:
        bot.misbehave = lambda handler: setattr(handler, "close_connection", True)
        with enter(contest, bot.url):
            wait_for(lambda: len(bot.calls) >= 6)
            assert "sent Turn" not in contest.output
            bot.misbehave = None
            wait_for(lambda: "sent Turn" in contest.output)


def test_the_owner_is_told_once_each_time_that_it_begins_to_sit_out(capsys):
    outcomes = _Outcomes(Console(), "ana")
    for sitting_out in True, True, False, True, True:
        outcomes.hear(GameOver("g", 4, sitting_out))
    told = "ana sent no move in time, so it sits out. Its games count when it answers."
    assert capsys.readouterr().err.splitlines() == [told, "ana took place 4 in the game g.", told]
