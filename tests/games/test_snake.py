import random
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from snakehall.games.snake import spawning
from snakehall.games.snake.board import HEADINGS, STEPS, Board
from snakehall.games.snake.dice import TemperDice
from snakehall.games.snake.engine import SnakeGame
from snakehall.games.snake.rules import PALETTE, PRESETS
from snakehall.games.snake.snake import FrozenSnake

UP, RIGHT, DOWN, LEFT = HEADINGS
ARROWS = {"^": UP, ">": RIGHT, "v": DOWN, "<": LEFT}


def game_from(*rows, preset="arena", order=sorted, **rules):
    """An arrow is a head, `*` is food, and a letter is the body of the head that it trails."""
    rules = replace(
        PRESETS[preset],
        board_width=len(rows[0]),
        board_height=len(rows),
        **{"food_count": 0, **rules},
    )
    game = SnakeGame(rules, seed=1)
    glyphs = {(x, y): glyph for y, row in enumerate(rows) for x, glyph in enumerate(row)}
    heads = [cell for cell, glyph in glyphs.items() if glyph in ARROWS]
    snakes = [trace_snake(glyphs, head) for head in heads]
    for id in order(range(len(snakes))):
        game.add(id, None, snakes[id])
    game.food.cells.clear()
    game.food.cells.update((cell, None) for cell in glyphs if glyphs[cell] == "*")
    return game


def trace_snake(glyphs, head):
    heading = ARROWS[glyphs[head]]
    neck = next_cell(head, heading.opposite)
    letter = glyphs.get(neck, ".")
    if not letter.isalpha() or letter in ARROWS:
        return FrozenSnake((head,), heading)
    body = [head, neck]
    while True:
        around = [next_cell(body[-1], way) for way in HEADINGS]
        trail = [cell for cell in around if glyphs.get(cell) == letter and cell not in body]
        if not trail:
            return FrozenSnake(tuple(body), heading)
        body.append(trail[0])


def next_cell(cell, heading):
    dx, dy = STEPS[heading]
    return cell[0] + dx, cell[1] + dy


def steer_and_step(game, *turns):
    """Give snake 0 one turn a tick, and return the cells that its head visits."""
    heads = []
    for turn in turns:
        game.snakes[0].turn(turn)
        assert not game.step(200).deaths
        heads.append(game.snakes[0].body[0])
    return heads


@pytest.mark.parametrize("order", [sorted, reversed])
@pytest.mark.parametrize(
    ("rows", "deaths"),
    [
        (["..a><b.."], {0: "head-on", 1: "head-on"}),
        (["....><bb"], {0: "head-on", 1: "head-on"}),
        (["..aa><.."], {0: "head-on", 1: "head-on"}),
        (["...><..."], {0: "head-on", 1: "head-on"}),
        ([".a>.<b.."], {0: "head-on", 1: "head-on"}),
        ([".a>*<b.."], {0: "head-on", 1: "head-on"}),
        (["..>>>..."], {}),
        (["a>b>...."], {}),
        (["a>b>*..."], {0: "snake"}),
        (["..>>*..."], {0: "snake"}),
        (["....a>b>"], {1: "wall"}),
        (["..^..", ">.b..", ".>b..", "..b.."], {0: "wall", 2: "snake"}),
        (["<aa"], {0: "wall"}),
    ],
)
def test_who_dies(rows, deaths, order):
    assert game_from(*rows, order=order).step(200).deaths == deaths


def test_the_dead_lie_where_they_were_and_eat_nothing():
    game = game_from(".a>*<b..")
    game.step(200)
    assert [list(game.corpses[id].body) for id in (0, 1)] == [[(2, 0), (1, 0)], [(4, 0), (5, 0)]]
    assert list(game.food.cells) == [(3, 0)]
    assert not any(game.board.grid)


def test_a_snake_of_four_can_circle_a_square():
    game = game_from("aaa>.", ".....")
    assert steer_and_step(game, *[DOWN, LEFT, UP, RIGHT] * 3)[-1] == (3, 0)


def test_a_snake_of_five_cannot():
    game = game_from("aaaa>.", "......")
    steer_and_step(game, DOWN, LEFT)
    game.snakes[0].turn(UP)
    assert game.step(200).deaths == {0: "self"}


def test_eating_the_last_free_cell_ends_the_tick_and_wins():
    game = game_from("aa>*", preset="solo", food_count=1)
    assert game.step(200).winners == [0]
    assert not game.food.cells


def test_queued_turns_make_a_u_turn_and_plain_ones_do_not():
    queued = game_from(".....", ".aa>.")
    plain = game_from(".....", ".....", ".aa>.")
    for direction in UP, LEFT:
        queued.snakes[0].queue_turn(direction)
        plain.snakes[0].turn(direction)
    for game in queued, plain:
        assert not game.step(200).deaths
        assert not game.step(200).deaths
    assert list(queued.snakes[0].body) == [(2, 0), (3, 0), (3, 1)]
    assert list(plain.snakes[0].body) == [(3, 0), (3, 1), (3, 2)]


def test_the_queue_drops_repeats_and_reversals_and_holds_three():
    snake = game_from("a>.").snakes[0]
    for direction in RIGHT, LEFT, UP, UP, DOWN, LEFT, DOWN, RIGHT:
        snake.queue_turn(direction)
    assert snake.turns == [UP, LEFT, DOWN]


def test_in_crowns_edges_wrap_and_every_head_on_the_food_grows():
    game = game_from("*<b..a>", preset="crowns")
    assert game.step(200).fed == [0, 1]
    assert [(s.body[0], len(s.body), s.score) for s in game.snakes.values()] == [((0, 0), 3, 1)] * 2


def test_a_crown_is_a_rebirth_and_play_goes_on():
    game = game_from("aaaa>*........", preset="crowns", snake_win_length=6)
    assert game.step(200).winners == [0]
    assert len(game.snakes[0].body) == 4
    assert game.snakes[0].score == 0
    assert game.restart_ms is None


def test_a_race_has_joint_winners_then_a_pause_then_a_fresh_board():
    game = game_from(
        "aaa>*.", "bbb>**", ".....>", *["......"] * 6, preset="race", snake_win_length=5
    )
    assert game.step(1000) == ({2: "wall"}, [0, 1], [0, 1])
    game.step(1000)
    game.step(1000)
    assert len(game.snakes[0].body) == 5
    game.step(1000)
    assert [(len(s.body), s.heading) for s in game.snakes.values()] == [(3, UP)] * 3
    assert not game.food.cells


def test_race_food_comes_every_one_to_three_seconds_while_anyone_plays():
    game = SnakeGame(replace(PRESETS["race"], edges="wrap", snake_win_length=0), seed=3)
    for _ in range(100):
        game.step(100)
    assert not game.food.cells
    game.add(0, None)
    ticks_by_count = Counter()
    for _ in range(900):
        game.step(100)
        appeared = len(game.food.cells) + game.snakes[0].score
        ticks_by_count[appeared] += 1
    gaps = [ticks for count, ticks in ticks_by_count.items() if 0 < count < 20]
    assert len(gaps) == 19
    assert min(gaps) >= 10
    assert max(gaps) <= 30
    assert len(set(gaps)) > 3
    assert len(game.food.cells) == 20


@pytest.mark.parametrize("preset", ["crowns", "race", "arena", "survival"])
def test_a_full_room_spawns_with_five_clear_cells_ahead(preset):
    game = SnakeGame(PRESETS[preset], seed=5)
    for id in range(game.rules.max_players):
        assert game.add(id, None)
        snake = game.snakes[id]
        x, y = snake.body[0]
        dx, dy = STEPS[snake.heading]
        ahead = [(x + dx * n, y + dy * n) for n in range(1, 6)]
        assert all(game.board.contains(cell) and not game.board.count(cell) for cell in ahead)
    assert max(game.board.grid) == 1


def test_a_join_takes_the_last_gap_and_then_there_is_no_room():
    game = game_from("aa>...")
    assert game.add(1, None)
    assert not game.add(2, None)


def test_a_snake_that_resumes_onto_taken_cells_is_placed_afresh():
    game = game_from("aa>.....")
    assert game.add(1, None, FrozenSnake(((1, 0), (0, 0)), RIGHT, 9))
    assert max(game.board.grid) == 1
    assert game.snakes[1].score == 0


def test_tempers_generator():
    dice = TemperDice(42)
    assert [dice.below(2**31) for _ in range(3)] == [1083814273, 378494188, 331920219]


def test_there_are_forty_distinct_colours():
    assert len(set(PALETTE)) == 40


small_rules = st.builds(
    lambda preset, **changes: replace(PRESETS[preset], **changes),
    preset=st.sampled_from(sorted(PRESETS)),
    board_width=st.integers(4, 9),
    board_height=st.integers(4, 9),
    edges=st.sampled_from(["wrap", "kill"]),
    snake_start_length=st.integers(1, 3),
    snake_win_length=st.sampled_from([0, 5]),
    food_count=st.integers(1, 12),
    restart_pause_ms=st.just(400),
)


def play(game, ids, seed, ticks=40):
    chance = random.Random(seed)
    for _ in range(ticks):
        for id in ids:
            direction = chance.choice(HEADINGS)
            if id in game.snakes or (direction is UP and game.spawn(id)):
                game.snakes[id].turn(direction)
        yield game.step(200)


@given(small_rules, st.integers(0, 1000))
def test_the_grid_agrees_with_the_bodies_and_food_is_never_under_one(rules, seed):
    game = SnakeGame(rules, seed)
    for _ in play(game, [id for id in range(6) if game.add(id, None)], seed):
        covered = Counter(cell for snake in game.snakes.values() for cell in snake.body)
        assert covered == {game.board.cell_at(i): n for i, n in enumerate(game.board.grid) if n}
        if rules.bodies_collide:
            drawn = {cell for snake in (game.snakes | game.corpses).values() for cell in snake.body}
            assert len(covered) == sum(len(set(snake.body)) for snake in game.snakes.values())
            assert not drawn & game.food.cells.keys()


@given(small_rules, st.integers(0, 1000), st.permutations(range(6)))
def test_the_outcome_is_independent_of_join_order(rules, seed, order):
    model = SnakeGame(rules, seed)
    ids = [id for id in range(6) if model.add(id, None)]

    def history(join_order):
        game = SnakeGame(rules, seed)
        for id in join_order:
            game.add(id, None, model.save_snake(id))
        game.food.clear()
        game.restore(model.save())
        return [(outcome, [game.save_snake(id) for id in ids]) for outcome in play(game, ids, seed)]

    assert history(ids) == history([id for id in order if id in ids])


def test_a_crowded_race_restarts_without_a_scan_of_the_board(monkeypatch):
    monkeypatch.delattr(spawning, "_longest_run")
    game = SnakeGame(PRESETS["race"], seed=1)
    assert all(game.add(id, None) for id in range(250))
    assert [game.restart() for _ in range(5)] == [{}] * 5


@given(
    st.lists(st.text(".#", min_size=5, max_size=5), min_size=1, max_size=5),
    st.sampled_from(HEADINGS),
)
def test_a_snake_is_placed_wherever_one_fits(rows, heading):
    board = Board(5, len(rows))
    board.grid[:] = [int(glyph == "#") for glyph in "".join(rows)]
    lines = rows if heading in (LEFT, RIGHT) else map("".join, zip(*rows, strict=True))
    spot = spawning.Spawner(PRESETS["race"], board, TemperDice(1)).find_spot((), [heading])
    assert bool(spot) == any("..." in line for line in lines)
    if spot:
        x, y = spot.body[0]
        dx, dy = STEPS[heading]
        assert spot.body == [(x - dx * n, y - dy * n) for n in range(3)]
        assert all(board.contains(cell) and not board.count(cell) for cell in spot.body)


@pytest.mark.parametrize(
    ("preset", "players"), [("arena", 1), ("arena", 12), ("race", 100), ("survival", 20)]
)
@pytest.mark.parametrize("tick_ms", [None, 110])
def test_a_new_snake_lives_three_seconds_unsteered(preset, players, tick_ms):
    rules = replace(PRESETS[preset], food_count=0)
    if tick_ms is None:
        tick_ms = rules.tick_ms
    for seed in range(40):
        game = SnakeGame(rules, seed)
        game.step(tick_ms)
        assert all(game.add(id, None) for id in range(players))
        assert not any(game.step(tick_ms).deaths for _ in range(3000 // tick_ms)), seed
