"""Battlesnake's presets. The vectors are turns that its own engine has played."""

import json
import math
import pickle
import random
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from snakehall import Game
from snakehall.brains.directions import Direction, heading_of
from snakehall.brains.game import unwrap
from snakehall.games.snake.engine import SnakeGame
from snakehall.games.snake.rules import PRESETS
from snakehall.match.match import Match

VECTORS = Path(__file__).parent.parent / "vectors"
CAUSES = {
    "wall-collision": "wall",
    "snake-self-collision": "self",
    "snake-collision": "snake",
    "head-collision": "head-on",
    "out-of-health": "hunger",
    "hazard": "hazard",
}
PRESET_OF_RULESET = {
    "standard": "battle",
    "wrapped": "battle",
    "royale": "royale",
    "constrictor": "constrictor",
    "wrapped_constrictor": "constrictor",
}
BATTLE = PRESETS["battle"]


@pytest.mark.parametrize(("file", "count"), [("battlesnake", 95), ("battlesnake-modes", 54)])
def test_the_engine_and_the_look_ahead_play_every_recorded_turn(file, count):
    turns = [json.loads(line) for line in (VECTORS / f"{file}.jsonl").read_text().splitlines()]
    assert len(turns) == count
    for turn in turns:
        before, after = turn["before"], turn["after"]

        def cells(theirs, top=turn["height"] - 1):
            return tuple((x, top - y) for x, y in theirs)

        expected = (
            {s["id"]: (cells(s["body"]), s["health"]) for s in after["snakes"]},
            {name: CAUSES[cause] for name, cause in after["eliminated"].items()},
            set(cells(after["food"])),
        )
        game = Game.from_position(
            {s["id"]: cells(s["body"]) for s in before["snakes"]},
            cells(before["food"]),
            {s["id"]: s["health"] for s in before["snakes"]},
            width=turn["width"],
            height=turn["height"],
            wraps=turn["ruleset"].startswith("wrapped"),
            rules=PRESET_OF_RULESET[turn["ruleset"]],
            hazards=cells(before.get("hazards", [])),
        )
        assert outcome(game.after(turn["moves"])) == expected, turn
        assert played_by_the_engine(game, turn["moves"]) == expected, turn


def outcome(game):
    position, _ = unwrap(game)
    return {n: (s.body, s.health) for n, s in position.living.items()}, game.deaths, set(game.foods)


def played_by_the_engine(game, moves):
    position, _ = unwrap(game)
    no_new_food = {"food_count": 0, "extra_food_percent": 0, "food_max_interval_ms": 0}
    engine = SnakeGame(replace(position.rules, snake_win_length=9999, **no_new_food), 1)
    names = list(position.living)
    for id, (name, snake) in enumerate(position.living.items()):
        engine.add(id, None, snake)
        if name in moves:
            engine.snakes[id].turn(heading_of(moves[name]), position.rules.can_reverse)
    engine.food.cells.update(dict.fromkeys(position.foods))
    engine.hazards.layers = position.hazards
    deaths = engine.step(200).deaths
    living = {names[id]: (tuple(s.body), s.health) for id, s in engine.snakes.items()}
    assert sum(engine.board.grid) == sum(len(body) for body, _ in living.values())
    return living, {names[id]: cause for id, cause in deaths.items()}, set(engine.food.cells)


CHANGES = {
    "edges": st.sampled_from(["wrap", "kill"]),
    "max_health": st.sampled_from([0, 6]),
    "growth": st.sampled_from(["keep-tail", "double-tail"]),
    "head_on": st.sampled_from(["both-die", "longer-wins"]),
    "can_reverse": st.booleans(),
    "spawn": st.sampled_from(["random", "coiled"]),
    "snake_start_length": st.integers(1, 3),
}


@pytest.mark.parametrize("preset", PRESETS)
@given(st.integers(0, 10**6), st.fixed_dictionaries({}, optional=CHANGES))
def test_the_look_ahead_agrees_with_the_engine(preset, seed, changes):
    small = {"board_width": 5, "board_height": 5, "food_count": 4, "food_max_interval_ms": 0}
    rules = replace(PRESETS[preset], snake_win_length=0, **small, **changes)
    if rules.shrink_every_ticks:
        rules = replace(rules, shrink_every_ticks=2, hazard_damage=2, max_health=9)
    match = Match(rules, "abcd", seed, max_ticks=25)
    chance = random.Random(seed)
    while not match.over:
        position = match.position
        untouched = pickle.loads(pickle.dumps(position))  # as `deepcopy`, and quicker
        game = Game(position, None)
        ways = {
            name: game.seen_by(name).safe_moves() * 4 + list(Direction) for name in position.living
        }
        moves = {name: chance.choice(each) for name, each in ways.items() if chance.random() < 0.9}
        assert outcome(game.after(moves)) == played_by_the_engine(game, moves)
        assert position == untouched
        match.step(moves)


def test_a_lone_head_loses_to_a_longer_snake_on_food():
    game = Game.from_position({"long": [(2, 4), (1, 4)], "lone": [(4, 4)]}, [(3, 4)])
    moves = {"long": "right", "lone": "left"}
    assert game.after(moves).deaths == {"lone": "head-on"}
    assert played_by_the_engine(game, moves) == outcome(game.after(moves))


def start(count, seed, side=11):
    rules = replace(BATTLE, board_width=side, board_height=side)
    position = Match(rules, "abcdefghijklmnop"[:count], seed).position
    assert all(
        len(s.body) == 3 and len(set(s.body)) == 1 and s.health == 100
        for s in position.living.values()
    )
    return {snake.body[0] for snake in position.living.values()}, set(position.foods)


def test_the_starting_places_and_food():
    corners, sides = set(product((1, 9), repeat=2)), {(1, 5), (5, 1), (9, 5), (5, 9)}
    assert {frozenset(start(4, seed)[0]) for seed in range(20)} == {
        frozenset(corners),
        frozenset(sides),
    }
    foods = set()
    for seed in range(40):
        heads, food = start(8, seed)
        assert heads == corners | sides and len(food) == 9
        foods |= food
    on_an_edge = {cell for n in (2, 4, 6, 8) for edge in (0, 10) for cell in ((n, edge), (edge, n))}
    assert foods == on_an_edge | {(5, 5)}
    assert start(5, 1, side=7)[1] == {(3, 3)}
    assert start(16, 1)[0] == set(product((1, 4, 6, 9), repeat=2))
    assert start(16, 1, side=19)[0] == set(product((3, 6, 12, 15), repeat=2))
    heads, food = start(3, 1, side=5)
    assert all(sum(head) % 2 == 0 and head != (2, 2) for head in heads) and len(food) == 3


def test_new_food_comes_in_14_turns_of_100_and_never_beside_a_head():
    extra = 0
    for seed in range(2000):
        game = Match(BATTLE, "abcd", seed)
        before = set(game.engine.food.cells)
        game.step({})
        for food in set(game.engine.food.cells) - before:
            extra += 1
            assert all(math.dist(food, snake.body[0]) > 1 for snake in game.engine.snakes.values())
    assert 240 < extra < 320
