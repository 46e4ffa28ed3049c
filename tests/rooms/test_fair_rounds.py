"""In a round, neither leaving nor dying moves a snake for free."""

import pytest

from snakehall.brains.directions import heading_of
from snakehall.brains.game import Game
from snakehall.games.snake.board import Heading
from snakehall.replays.snapshot import position_of
from snakehall.replays.state import Death
from snakehall.rooms.commands import Disconnect, Join, Leave
from snakehall.rooms.orders import Release
from snakehall.rooms.snake.messages import Respawn, SnakeOptions, Turn
from snakehall.rooms.snake.orders import StartRound, StopRound
from tests.rooms.table import Table


def in_a_round(**keys):
    table = Table("arena", first_heading="right", food_count=0, **keys)
    table.join(1, "ana", "key")
    table.join(2, "bo")
    table.obey(StartRound(600, 0, "r"))
    table.tick(2)
    return table


def tally(table, name):
    return table.room.round.tallies[table.room.roster.named(name).id]


def ticks_until_alive(table, name):
    return next(n for n in range(1, 200) if table.tick() and (s := table.snake(name)) and s.alive)


@pytest.mark.parametrize("going", [Leave(), Disconnect()])
@pytest.mark.parametrize("heading", [None, Heading.UP])
def test_whoever_goes_comes_back_where_they_were(going, heading):
    table = in_a_round(disconnect_timeout_s=0)
    body = table.snake("ana").body
    table.do(1, going)
    table.join(3, "takes-her-id")
    table.do(3, Disconnect())
    table.do(1, Join("ana", "key", options=SnakeOptions(heading)))
    assert (table.snake("ana").body, tally(table, "ana").deaths) == (body, 0)


def test_coming_back_to_taken_cells_costs_a_death_and_a_wait():
    table = in_a_round()
    body = table.snake("ana").body
    table.do(1, Leave())
    table.room.game.board.cover(body)
    table.join(1, "ana", "key")
    assert table.snake("ana") is None and tally(table, "ana").deaths == 1
    table.tick()
    assert table.events == [Death("ana", "no-room", 37 * 200)]
    assert ticks_until_alive(table, "ana") == 36


@pytest.mark.parametrize("way", ["asks", "rejoins", "drops"])
def test_no_way_gets_a_dead_snake_back_sooner(way):
    table = in_a_round()
    while table.snake("ana").alive:
        table.tick()
    if way == "asks":
        table.do(1, Respawn())
    else:
        table.do(1, Leave() if way == "rejoins" else Disconnect())
        table.join(1, "ana", "key")
    assert ticks_until_alive(table, "ana") == 37 and tally(table, "ana").deaths == 1


def test_dying_on_purpose_does_not_pay():
    def eaten(seed, cheats):
        table = Table("arena", seed=seed)
        table.join(1, "ana")
        table.obey(StartRound(600, 0, "r"))
        for _ in range(1500):
            position = position_of(table.tick().state, table.room.rules, {})
            if position.living:
                game = Game(position, "ana")
                way = "up" if cheats and game.distance(game.food) > 50 else game.toward(game.food)
                table.do(1, Turn(heading_of(way or "up")))
            table.do(1, Respawn())
        return tally(table, "ana").food

    honest, cheat = (sum(eaten(seed, cheats) for seed in range(3)) for cheats in (False, True))
    assert honest > cheat > 0


@pytest.mark.parametrize("address", ["", "elsewhere"])
def test_junk_names_push_no_real_player_out_of_the_result(address):
    table = in_a_round()
    for number in range(600):
        table.join(9, f"junk{number}", address=address)
        table.do(9, Leave())
        if number == 300:
            table.do(1, Disconnect())
    table.obey(StopRound())
    names = [placing.name for placing in table.results[0].standings]
    assert "ana" in names and len(names) == 257


def test_a_released_names_score_stays_in_the_round_and_is_not_its_next_owners():
    table = Table(snake_win_length=5, food_count=0)
    table.join(1, "ana")
    table.obey(StartRound(60, 0, "r"))
    table.tick()
    table.feed(0)
    table.tick()
    table.obey(Release("ana"))
    table.join(2, "ana")
    state = table.tick().state
    assert state.snakes[0].crowns == 0
    assert [(each.name, each.crowns) for each in state.status.round.leaders] == [
        ("ana", 1),
        ("ana", 0),
    ]
