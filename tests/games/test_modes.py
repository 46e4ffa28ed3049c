"""What `royale` and `constrictor` add to `battle`. Their single turns are in test_battle.py."""

from dataclasses import replace

import msgspec
import pytest

from snakehall import Game
from snakehall.games.snake.engine import SavedGame, SnakeGame
from snakehall.games.snake.rules import PRESETS
from snakehall.match.match import Match

ROYALE = PRESETS["royale"]
BOARD = {(x, y) for x in range(11) for y in range(11)}


def hazards_of_each_tick(game, ticks):
    seen = []
    for _ in range(ticks):
        game.step(200)
        seen.append(set(game.hazards.layers))
    return seen


def test_one_side_closes_in_on_every_25th_tick_until_nothing_is_safe():
    hazards = [set(), *hazards_of_each_tick(SnakeGame(ROYALE, seed=3), 600)]
    changed = [tick for tick in range(1, 200) if hazards[tick] != hazards[tick - 1]]
    assert changed == list(range(25, 200, 25))
    for shrinks, tick in enumerate(changed, 1):
        safe = BOARD - hazards[tick]
        columns = {x for x, _ in safe}
        rows = {y for _, y in safe}
        assert len(safe) == len(columns) * len(rows)
        assert len(columns) + len(rows) == 22 - shrinks
    assert hazards[-1] == BOARD


def test_any_side_may_close_first():
    firsts = [hazards_of_each_tick(SnakeGame(ROYALE, seed), 25)[-1] for seed in range(30)]
    assert len({frozenset(first) for first in firsts}) == 4


def test_a_new_game_opens_the_border_again():
    game = SnakeGame(ROYALE, seed=1)
    assert hazards_of_each_tick(game, 40)[-1]
    game.restart()
    assert [bool(each) for each in hazards_of_each_tick(game, 25)] == [False] * 24 + [True]


def test_the_border_goes_on_as_it_would_have_after_a_checkpoint():
    rules = replace(ROYALE, food_count=0)
    game = SnakeGame(rules, seed=1)
    hazards_of_each_tick(game, 60)
    saved = msgspec.msgpack.decode(msgspec.msgpack.encode(game.save()), type=SavedGame)
    reopened = SnakeGame(rules, seed=2)
    reopened.restore(saved)
    assert hazards_of_each_tick(reopened, 50) == hazards_of_each_tick(game, 50)

    changed_to_battle = SnakeGame(PRESETS["battle"], seed=2)
    changed_to_battle.restore(saved)
    assert not changed_to_battle.hazards.layers


def test_a_hazard_that_is_listed_twice_takes_twice_as_much():
    game = Game.from_position({"ana": [(5, 5), (5, 6)]}, hazards=[(5, 4), (6, 5), (5, 4)])
    assert sorted(game.hazards) == [(5, 4), (5, 4), (6, 5)]
    assert game.after({"ana": "up"}).health == 100 - 1 - 2 * game.hazard_damage
    assert game.after({"ana": "right"}).health == 85
    assert game.after({"ana": "left"}).hazards == game.hazards


def test_a_hazard_that_would_kill_is_no_safe_move_unless_it_has_food():
    def safe_moves(health):
        ana = {"ana": [(5, 5), (5, 6), (5, 7)]}
        hazards = [(5, 4), (6, 5)]
        return Game.from_position(ana, [(6, 5)], {"ana": health}, hazards=hazards).safe_moves()

    assert safe_moves(16) == ["up", "right", "left"]
    assert safe_moves(15) == ["right", "left"]


def test_hazards_need_the_board_and_hunger():
    with pytest.raises(ValueError, match="the hazard is off the 11x11 board"):
        Game.from_position({"ana": [(5, 5)]}, hazards=[(11, 0)])
    with pytest.raises(ValueError, match="no hunger"):
        Game.from_position({"ana": [(5, 5)]}, rules="arena", hazards=[(1, 0)])


def test_a_constrictor_grows_from_its_second_move_with_no_food():
    match = Match(PRESETS["constrictor"], ["ana"], seed=1)
    lengths = []
    for _ in range(4):
        game = Game(match.position, "ana")
        assert game.foods == ()
        assert game.health == 100
        lengths.append(len(game.body))
        match.step({"ana": game.safe_moves()[0]})
    assert lengths == [3, 3, 4, 5]


@pytest.mark.parametrize(
    ("preset", "changes", "words"),
    [
        ("royale", {"last_snake_wins": False}, "shrink_every_ticks needs last_snake_wins"),
        ("royale", {"max_health": 0}, "needs a max_health"),
        ("royale", {"board_width": 1000}, "10000 cells or fewer"),
        ("constrictor", {"bodies_collide": False}, "always_grows needs"),
        ("constrictor", {"food_count": 3}, "has no food"),
        ("constrictor", {"snake_win_length": 20}, "needs snake_win_length = 0"),
    ],
)
def test_rules_that_cannot_be_played(preset, changes, words):
    assert PRESETS[preset].contradiction() is None
    assert words in replace(PRESETS[preset], **changes).contradiction()
