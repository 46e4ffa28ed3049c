import re
from pathlib import Path

import pytest

from snakehall import Game, read_replay

DUEL = {"ana": [(5, 5), (5, 6), (5, 7)], "bo": [(7, 5), (8, 5), (9, 5)]}


def test_a_head_on_from_both_sides():
    game = Game.from_position(DUEL, foods=[(6, 5)], health={"bo": 40})
    later = game.after({"ana": "right", "bo": "left"})
    assert (later.alive, later.deaths, later.others, later.foods) == (
        False,
        dict.fromkeys(DUEL, "head-on"),
        (),
        (),
    )
    assert (game.alive, game.health, game.seen_by("bo").health, game.tick) == (True, 100, 40, 0)
    assert game.seen_by("bo").safe_moves() == ["left", "up", "down"]
    assert later.after({"ana": "up"}).deaths == {} and "crashed" in str(later) and repr(later)
    with pytest.raises(LookupError, match="dead"):
        assert later.me
    with pytest.raises(ValueError, match='no snake "bob"'):
        game.after({"bob": "up"})


def test_it_prints_as_a_board_with_a_key():
    game = Game.from_position(
        {"ana": [(0, 0), (1, 0)], "bo": [(2, 1)]}, [(0, 1)], rules="arena", width=3, height=2
    )
    assert str(game.seen_by("bo")).splitlines() == [
        "  0 1 2",
        "0 B b .",
        "1 * . A",
        "A bo (you): length 1, heading up",
        "B ana: length 2, heading left",
        "* food",
    ]
    assert game.health is None and game.bodies_collide


def test_a_coiled_snake_has_four_moves_and_a_doubled_tail_stays():
    assert len(Game.from_position({"ana": [(5, 5)] * 3}).safe_moves()) == 4
    ring = [(1, 1), (1, 2), (2, 2), (2, 1)]
    assert "right" in Game.from_position({"ana": ring}, [(0, 1)]).safe_moves()
    assert "right" not in Game.from_position({"ana": [*ring, (2, 1)]}).safe_moves()


@pytest.mark.parametrize(
    ("bo", "keys", "words"),
    [
        ([(11, 0)], {}, r"bo.*\(11, 0\)"),
        ([(0, 0), (0, 2)], {}, r"bo.*\(0, 2\)"),
        ([(0, 0), (0, 0), (0, 1)], {}, r"bo.*\(0, 0\)"),
        ([(5, 6)], {}, r"bo.*\(5, 6\).*ana"),
        ([3, 4], {}, "bo.*a cell such as"),
        ([], {}, "bo.*no cells"),
        ([(0, 0)], {"health": {"bo": 0}}, "bo.*1 to 100"),
        ([(0, 0)], {"health": {"cy": 5}}, "cy"),
        ([(0, 0)], {"foods": [(-1, 0)]}, "food"),
        ([(0, 0)], {"rules": "batle"}, 'mean "battle"'),
    ],
)
def test_a_position_that_cannot_be(bo, keys, words):
    with pytest.raises(ValueError, match=words):
        Game.from_position({"ana": DUEL["ana"], "bo": bo}, **keys)


def test_a_released_replay_reads_as_games():
    path = next((Path(__file__).parent.parent / "released").rglob("*.jsonl.gz"))
    with pytest.raises(ValueError, match="no snake") as error:
        list(read_replay(path, "nobody"))
    name = re.search(r'only "([^"]+)"', str(error.value))[1]
    assert {game.me.name for game in read_replay(path, name)} == {name}


def test_the_picture_has_hazards_under_snakes_and_food():
    hazards = [(0, 0), (1, 0), (2, 0), (3, 0)]
    game = Game.from_position(
        {"ana": [(0, 0), (0, 1)]}, foods=[(2, 0)], hazards=hazards, width=4, height=2
    )
    assert str(game).splitlines() == [
        "  0 1 2 3",
        "0 A ~ * ~",
        "1 a . . .",
        "A ana (you): length 2, heading up, health 100, on a hazard",
        "* food",
        "~ hazard",
    ]
