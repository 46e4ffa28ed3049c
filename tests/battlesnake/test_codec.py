import json
import re
from copy import deepcopy
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from snakehall import Game
from snakehall.brains.battlesnake import read_request, write_game, write_request, write_snake
from snakehall.brains.game import unwrap
from snakehall.games.snake.rules import PRESETS
from snakehall.match.match import Match
from snakehall.match.player import Moment
from snakehall.players.battlesnake import Battlesnake
from tests.battlesnake.their_requests import ANA, cells, lines_of, request, snake
from tests.battlesnake_bot import REQUEST, STEPS, battlesnake_bot, fits

RULES = st.builds(
    replace,
    st.just(PRESETS["battle"]),
    board_width=st.integers(7, 12),
    board_height=st.integers(7, 12),
    edges=st.sampled_from(["kill", "wrap"]),
    always_grows=st.booleans(),
    shrink_every_ticks=st.integers(0, 4),
    hazard_damage=st.integers(0, 30),
    food_count=st.integers(0, 5),
    extra_food_percent=st.integers(0, 100),
)


@settings(max_examples=30)
@given(RULES, st.integers(0, 1000))
def test_every_position_of_a_match_comes_back_as_it_went(rules, seed):
    match = Match(rules, ["ana", "bo", "cy"], seed=seed, max_ticks=15)
    chance = Random(seed)
    while not match.over:
        sent = match.position
        name, you = next(iter(sent.living.items()))
        game = write_game("g", rules, 321, alone=False)
        written = write_request(sent, game, sent.tick, write_snake(name, you, rules))
        assert fits(written, REQUEST)

        read, _ = read_request(json.loads(json.dumps(written)), {})
        assert read.rules == rules
        assert (read.foods, read.hazards) == (sent.foods, sent.hazards)
        assert (read.tick, read.tick_ms) == (sent.tick, 321)
        assert list(read.living) == list(sent.living)
        for name, was in sent.living.items():
            now = read.living[name]
            assert (now.body, now.heading, now.health) == (was.body, was.heading, was.health)
            assert now.score == (0 if rules.always_grows else was.score)

        choices = {name: Game(sent, name).safe_moves() or [None] for name in sent.living}
        match.step({name: chance.choice(moves) for name, moves in choices.items()})


@pytest.mark.parametrize("ruleset", ["royale", "constrictor"])
def test_a_real_request_is_written_again_as_it_came(ruleset):
    for real in map(json.loads, lines_of(ruleset)[1:-1]):
        position, _ = read_request(real, {})
        game = write_game("g", position.rules, 500, alone=False)
        written = write_request(position, game, position.tick, you={"id": None})
        assert game["ruleset"] == real["game"]["ruleset"] | {"version": "snakehall"}
        assert game["map"] == real["game"]["map"]
        assert written["board"]["food"] == real["board"]["food"]
        assert written["board"]["hazards"] == real["board"]["hazards"]
        for ours, theirs in zip(written["board"]["snakes"], real["board"]["snakes"], strict=True):
            assert all(ours[key] == theirs[key] for key in ("name", "body", "health"))


@pytest.mark.parametrize(
    ("preset", "wraps", "name", "map"),
    [
        ("battle", False, "solo", "standard"),
        ("battle", True, "wrapped", "standard"),
        ("royale", False, "royale", "royale"),
        ("royale", True, "wrapped", "royale"),
        ("constrictor", False, "constrictor", "standard"),
        ("constrictor", True, "wrapped_constrictor", "standard"),
    ],
)
def test_a_url_bot_is_told_the_rules_and_the_hazards(preset, wraps, name, map):
    game = Game.from_position(
        {"ana": [(5, 5), (5, 6)]}, rules=preset, wraps=wraps, hazards=[(1, 0), (1, 0)]
    )
    with battlesnake_bot() as bot, Battlesnake(bot.url, lambda _: 20_000) as player:
        player.ask(Moment(game, "g", 0))
        player.answer()
    _, sent = bot.calls[-1]
    assert (sent["game"]["ruleset"]["name"], sent["game"]["map"]) == (name, map)
    assert sent["board"]["hazards"] == cells((1, 10), (1, 10))


@pytest.mark.parametrize("way", STEPS)
def test_a_move_means_the_same_in_both_worlds(way):
    dx, dy = STEPS[way]
    game = Game.from_battlesnake(request(snake("ana", *[(2, 3)] * 3), food=[(2 + dx, 3 + dy)]))
    assert game.head == (2, 7)
    assert game.toward(game.food) == way


@pytest.mark.parametrize(
    ("head", "neck", "way"),
    [
        ((0, 4), (10, 4), "right"),
        ((10, 4), (0, 4), "left"),
        ((4, 0), (4, 10), "up"),
        ((4, 10), (4, 0), "down"),
        ((4, 4), (4, 4), "up"),
    ],
)
def test_the_heading_comes_from_the_neck_across_a_wrapped_edge(head, neck, way):
    game = Game.from_battlesnake(request(snake("ana", head, neck), ruleset="wrapped"))
    assert game.direction == way


def test_namesakes_are_numbered_and_keep_their_numbers():
    second = snake("second", (1, 1), (1, 0), name="ana")
    game = Game.from_battlesnake(request(ANA, second, you=second))
    assert (game.me.name, game.head, game.others[0].name) == ("ana-2", (1, 9), "ana")
    _, names = read_request(request(ANA, second), {})
    position, _ = read_request(request(second), names)
    assert list(position.living) == ["ana-2"]


def test_a_name_is_safe_to_print():
    game = Game.from_battlesnake(request(ANA | {"name": "\x1b[2J"}))
    assert game.me.name == "\\u001b[2J"


@pytest.mark.parametrize(("damage", "health"), [(14, 61), (0, 89), (-3, 95), (-50, 100)])
def test_stacked_hazards_count_in_any_ruleset(damage, health):
    game = Game.from_battlesnake(request(hazards=[(5, 3), (5, 3), (5, 14)], damage=damage))
    assert game.hazards == ((5, 7), (5, 7))
    assert game.after({}).health == health


def test_you_may_be_dead_and_off_the_board():
    game = Game.from_battlesnake(request(ANA, you=snake("bo", (-1, 0), (0, 0), health=0)))
    assert (game.alive, game.deaths, game.safe_moves()) == (False, {}, [])
    assert game.seen_by("ana").seen_by("bo").others[0].name == "ana"


def test_the_royale_map_closes_in_whatever_the_ruleset():
    position, _ = unwrap(Game.from_battlesnake(changed("game.map", "royale")))
    assert position.rules.shrink_every_ticks == 25


def changed(path, value):
    whole = deepcopy(request(food=[(0, 0)], hazards=[(0, 0)]))
    *keys, last = [int(key) if key.isdigit() else key for key in path.split(".")]
    part = whole
    for key in keys:
        part = part[key]
    part[last] = value
    return whole


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ([], "a request must be a JSON object, not a list of 0"),
        ({}, "board is missing"),
        (changed("game.id", 7), "game.id must be text, not 7"),
        (changed("game.timeout", 0), "game.timeout must be from 1 to"),
        (changed("turn", True), "turn must be a whole number, not true"),
        (changed("board.width", 101), "board.width must be from 1 to 100, not 101"),
        (changed("board.food.0.y", 11), "board.food[0].y must be from 0 to 10, not 11"),
        (changed("board.hazards", "none"), "board.hazards must be a list"),
        (changed("board.snakes", [ANA, ANA]), 'two snakes have the id "ana"'),
        (changed("board.snakes", [ANA] * 257), "has 257 snakes"),
        (changed("board.snakes.0.body", []), "board.snakes[0].body has no cells"),
        (changed("board.snakes.0.body.1.x", 9), "a neck that is not beside its head"),
        (changed("board.snakes.0.health", 101), "health must be from 1 to 100"),
        (changed("you", None), "you is missing"),
    ],
)
def test_what_is_no_request_is_refused_with_the_cause(wrong, words):
    with pytest.raises(ValueError, match=re.escape(words)):
        Game.from_battlesnake(wrong)


def paths_in(value):
    keys = ()
    if isinstance(value, list):
        keys = range(len(value))
    elif isinstance(value, dict):
        keys = value
    for key in keys:
        yield str(key)
        yield from (f"{key}.{path}" for path in paths_in(value[key]))


def test_any_value_anywhere_gives_a_playable_game_or_a_value_error():
    played = 0
    for path in paths_in(changed("turn", 0)):
        for value in None, True, -1, 0, 10**5000, 0.5, "", [], [[]], {}:
            try:
                game = Game.from_battlesnake(changed(path, value))
            except ValueError as error:
                assert re.match("game|turn|board|you", str(error))
            else:
                assert str(game.after({}))
                played += 1
    assert played
