"""A beginner's slip gets an error that tells her what to write."""

import linecache

import pytest

from snakehall import Game
from snakehall.brains.loading import BrainError, LoadedBrain
from tests.submissions import moving

GAME = Game.from_position({"you": [(5, 5), (5, 6), (5, 7)], "rival": [(1, 1)]}, [(0, 0)])


def error_of(source, withheld=()):
    linecache.cache["slip.py"] = (1, None, source.splitlines(keepends=True), "slip.py")
    with pytest.raises(BrainError) as caught:
        LoadedBrain("slip.py", source.encode(), withheld=withheld)(GAME)
    return caught.value


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ('game.is_safe("up")', 'Write game.is_safe(game.next_cell("up"))'),
        ('game.distance("up")', 'Write game.distance(game.next_cell("up"))'),
        ('game.toward("left")', 'Write game.toward(game.next_cell("left"))'),
        ("game.distance(None)", 'so ask "if game.food:" first'),
        ("game.is_safe(7)", "such as (3, 5) or game.head"),
        ("game.distance(game.head, game.others[0])", "Write .head after the snake"),
        ('"up" in game.safe_moves', "Add the brackets, as in game.safe_moves()"),
        ("game.toward[0]", "Add the brackets, as in game.toward()"),
        ("return game.safe_moves", "Add the brackets, to call it."),
        ("return up", 'Write "up"'),
        ("food.x", "Did you mean game.food?"),
        ("if 1: pass\n    else if 2: pass", "Write elif, and not else if"),
        ("game.x", "Write game.head.x"),
        ("game.length", "Write len(game.body)"),
        ("game.others[0].length", "Write len(snake.body)"),
    ],
)
def test_a_slip_ends_with_what_to_write(line, advice):
    assert str(error_of(moving(line))).endswith(advice)


def test_directions_are_printed_as_they_are_written():
    assert str(GAME.safe_moves()) == "['up', 'right', 'left']"


@pytest.mark.parametrize("name", ["mvoe", "Move", "moves"])
def test_a_mistyped_move_is_pointed_out(name):
    error = error_of(f"def remove_walls(): pass\ndef {name}(game): pass")
    assert str(error).endswith(f"called {name}. Did you mean move?")
    assert error.places == [("slip.py", 2)]


def test_a_withheld_helper_says_so_and_the_others_still_work():
    error = error_of(
        moving("game.food", "type(game)(game._position, 'you').distance"), ["distance"]
    )
    assert "cannot use game.distance in this challenge" in str(error)
    assert GAME.distance((5, 0)) == 5
    assert error.places == [("slip.py", 3)]
