import pytest

from snakehall.brains.directions import Direction
from snakehall.brains.game import Game, unwrap
from snakehall.games.snake.rules import PRESETS
from snakehall.match.match import Match
from snakehall.match.result import Choice
from snakehall.match.verdicts import explain_choice, tell_place


def explained(snakes, way, **rules):
    position, name = unwrap(Game.from_position(snakes, **rules))
    return explain_choice(Choice(position, way), name)


ANA = [(1, 0), (0, 0), (0, 1)]
RISKY = "right (risks a head-on with bo), down."


@pytest.mark.parametrize(
    ("length", "rules", "moves"),
    [
        (2, "battle", "right, down."),
        (2, "arena", RISKY),
        (3, "battle", f"{RISKY} Only the longer snake survives a head-on."),
    ],
)
def test_a_safe_move_is_marked_if_a_head_on_there_would_be_lost(length, rules, moves):
    snakes = {"ana": ANA, "bo": [(3 + n, 0) for n in range(length)]}
    words = explained(snakes, Direction.RIGHT, rules=rules)
    assert words == f"You chose right. Your safe moves: {moves}"


@pytest.mark.parametrize(
    ("health", "hazards", "moves"),
    [
        (15, [(2, 0)], "down."),
        (15, [(2, 0), (1, 1)], "none, so the mistake came earlier."),
        (1, [(2, 0)], "none, so the mistake came earlier."),
    ],
)
def test_a_death_in_a_hazard_is_counted_out(health, hazards, moves):
    words = explained({"ana": ANA}, Direction.RIGHT, health={"ana": health}, hazards=hazards)
    assert words == (
        f"You chose right. A move onto a hazard takes 15 health, and you had {health}. "
        f"Your safe moves: {moves}"
    )


def test_at_the_last_of_its_health_only_a_move_onto_food_is_safe():
    words = explained({"ana": ANA}, Direction.RIGHT, health={"ana": 1}, foods=[(1, 1)])
    assert words.endswith("so only food could save you. Your safe moves: down.")


def test_one_who_starves_beside_hazards_is_told_what_they_cost():
    words = explained({"ana": ANA}, Direction.DOWN, health={"ana": 1}, hazards=[(0, 0)])
    assert "Any earlier move onto a hazard took 15 health" in words


def test_a_hazard_that_would_not_kill_is_marked_unless_it_has_food():
    words = explained({"ana": ANA}, Direction.UP, hazards=[(2, 0), (1, 1)], foods=[(1, 1)])
    assert words == "You chose up. Your safe moves: right (onto a hazard), down."


def test_a_forgotten_return_and_a_dead_end():
    assert explained({"ana": [(0, 0), (1, 0), (1, 1), (0, 1), (0, 2)]}, None) == (
        "Your brain returned no move, so you went straight on. "
        "Your safe moves: none, so the mistake came earlier."
    )


@pytest.mark.parametrize(
    ("starving", "words"),
    [([1], ["You win!", "Place 2 of 2."]), ([0, 1], ["It is a draw."] * 2)],
)
def test_a_shared_first_place_is_called_a_draw(starving, words):
    match = Match(PRESETS["battle"], ["ana", "bo"], seed=1)
    for id in starving:
        match.engine.snakes[id].health = 1
    match.step({})
    assert [tell_place(match.result(), name) for name in match.names] == words
