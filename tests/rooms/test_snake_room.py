import msgspec
import pytest

from snakehall.games.snake.board import Heading
from snakehall.replays.state import Crown, Death, Restart
from snakehall.rooms.commands import Disconnect
from snakehall.rooms.snake.messages import Died, Finished, Respawn, Turn
from snakehall.rooms.tictactoe.messages import Click
from tests.rooms.table import Table


def run_into_the_wall(table):
    while not table.tick().events:
        pass


def test_spectators_cannot_steer_and_players_cannot_join_twice_or_click():
    table = Table()
    assert table.do(1, Turn(Heading.UP)) == ["not_joined"]
    table.join(1, "ana")
    assert table.join(1, "bo") == "already_joined"
    assert table.do(1, Click(0)) == ["wrong_game"]


def test_the_leaderboard_comes_every_25th_tick_by_crowns_then_length():
    table = Table(snake_win_length=6, food_count=0)
    for number, name in enumerate(["short", "long", "crowned"]):
        table.join(number + 1, name)
    table.feed(1)
    table.feed(2)
    table.tick()
    table.feed(2)
    table.tick()
    assert table.events == [Crown("crowned", 1)]
    assert table.tick(22).leaderboard is None
    assert [p.name for p in table.tick().leaderboard.players] == ["crowned", "long", "short"]


@pytest.mark.parametrize(("preset", "drawn"), [("arena", True), ("survival", False)])
def test_a_death_and_a_respawn(preset, drawn):
    table = Table(preset)
    table.join(1, "ana")
    run_into_the_wall(table)
    assert (table.events, table.heard[1]) == ([Death("ana", "wall")], [Died("wall")])
    table.tick(20)
    assert [snake.alive for snake in table.room.state().snakes] == [False] * drawn
    table.do(1, Respawn())
    assert table.snake("ana").alive


@pytest.mark.parametrize("policy", ["automatic", "on-turn"])
def test_protocols_with_no_respawn_message_wait_a_second(policy):
    table = Table("arena")
    table.join(1, "ana", respawn=policy)
    run_into_the_wall(table)
    table.tick(4)
    table.do(1, Turn(Heading.UP))
    assert not table.snake("ana").alive
    table.tick()
    assert table.snake("ana").alive == (policy == "automatic")
    table.do(1, Turn(Heading.UP))
    assert table.snake("ana").alive


def test_a_race_restarts_and_nobody_brings_an_old_snake_back():
    table = Table("race", snake_win_length=4)
    table.join(1, "ana")
    table.join(2, "bo")
    table.feed(0)
    assert table.tick().state.status.restarting
    assert table.events == [Crown("ana", 1), Restart(("ana",), 3000)]
    assert table.heard == {1: [Finished(True)], 2: [Finished(False)]}
    table.do(1, Disconnect())
    assert not table.tick(19).state.status.restarting
    table.join(3, "ana")
    assert (len(table.snake("ana").body), table.snake("ana").crowns) == (3, 1)


@pytest.mark.parametrize("preset", ["crowns", "race", "survival"])
def test_a_room_carries_on_from_its_checkpoint_exactly(preset):
    keys = {"board_width": 12, "board_height": 12, "edges": "wrap", "food_count": 30}
    first = Table(preset, **keys)
    first.join(1, "ana", "key", respawn="automatic")
    first.tick(20)
    second = Table(preset, first.saved(), seed=99, **keys)
    assert second.join(1, "ana") == "wrong_secret"
    second.join(1, "ana", "key", respawn="automatic")
    for _ in range(50):
        one, other = first.tick().state, second.tick().state
        assert (one.snakes, one.foods) == (other.snakes, other.foods)
        assert other.tick > first.room.tick


def test_a_checkpoint_opens_under_changed_rules():
    first = Table()
    first.join(1, "ana")
    first.tick()
    second = Table(
        "survival",
        first.saved(),
        board_width=2,
        board_height=2,
        food_count=1,
    )
    second.join(1, "ana")
    assert all(x < 2 and y < 2 for x, y in second.snake("ana").body + second.room.state().foods)


def test_a_checkpoint_from_a_newer_version_is_not_guessed_at():
    with pytest.raises(ValueError, match="format 5"):
        Table(checkpoint=(msgspec.msgpack.encode((5, {})), {}))


def test_unseeded_rooms_differ():
    foods = {Table(seed=None).tick().state.foods for _ in range(10)}
    assert len(foods) > 1
