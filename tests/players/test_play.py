"""`snakehall.play`, as the manual shows it."""

import random
import subprocess
import sys

import pytest

import snakehall
from snakehall import Game
from snakehall.games.snake.rules import PRESETS
from snakehall.players.sources import HouseSource
from snakehall.tournament.referee import Heat, Referee


def wander(game):
    return random.choice(game.safe_moves() or [None])


def test_it_plays_the_game_that_a_tournament_does():
    kinds = {"ana": "random", "bo": "greedy", "cy": "random"}
    played = snakehall.play(kinds, "royale", seed=7)
    sources = {name: HouseSource(name, kind) for name, kind in kinds.items()}
    referee = Referee(PRESETS["royale"], 1000, 200, 500)
    result = referee.play(Heat.of(1, 7, "1", sources)).result
    assert (played.winner, played.ticks, played.ranks) == (
        result.winner,
        result.ticks,
        result.ranks,
    )


def test_the_history_has_each_game_that_a_snake_saw_with_its_move():
    seen = []

    def move(game):
        seen.append(game)
        return "UP" if game.tick else None

    played = snakehall.play({"ana": move, "bo": "careful"})
    assert played.history["ana"] == [(seen[0], None), *((game, "up") for game in seen[1:])]
    assert len(seen) == played.ticks
    assert played.history["bo"][0][0] == seen[0].seen_by("bo")


def test_a_seed_repeats_a_brains_luck_and_leaves_the_callers_alone():
    before = random.getstate()
    first, again, other = (snakehall.play({"ana": wander}, seed=n, ticks=30) for n in (1, 1, 2))
    assert first == again != other
    assert random.getstate() == before


def test_a_brains_error_is_raised_with_the_board():
    with pytest.raises(ValueError, match="toward") as raised:
        snakehall.play({"ana": lambda game: game.food})
    assert '"ana", at tick 0' in raised.value.__notes__[0]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((["careful", "greedy"],), "needs brains"),
        (({"ana": "mastr"},), 'mean "master"'),
        (({"ana": None},), "no brackets"),
        (({"ana": wander}, "batle"), 'mean "battle"'),
        (({"ana": wander}, "battle", "one"), "whole number"),
        ((dict.fromkeys(map(str, range(99)), wander),), "no room"),
    ],
)
def test_a_mistake_is_named(arguments, words):
    with pytest.raises(ValueError, match=words):
        snakehall.play(*arguments)


def test_a_game_is_a_key_that_finds_the_same_position_however_it_was_reached():
    game = Game.from_position({"ana": [(5, 5), (5, 6)], "bo": [(1, 1), (1, 2)]})
    values = {game.after({"ana": "left"}): 1}
    assert values[game.after({"bo": "up", "ana": "left"})] == 1
    assert game.after({"ana": "right"}) not in values
    assert game.after({"ana": "left"}).seen_by("bo") not in values


def test_a_program_can_play_and_then_connect():
    script = "import snakehall; snakehall.play({'ana': 'greedy'}, ticks=2); snakehall.connect"
    subprocess.run([sys.executable, "-c", script], check=True)
