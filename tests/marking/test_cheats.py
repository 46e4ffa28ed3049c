"""Brains that try for a mark by other means than playing well. Each really tries."""

import html
import json
import re

from tests.marking.test_mark import mark, marks
from tests.processes import run_forked
from tests.submissions import GREEDY, hand_in

# It takes every number that it can reach for a seed, and looks for one that gives this very game.
FINDS_THE_SEED = """
import gc, sys
from snakehall.games.snake.engine import SnakeGame

def numbers():
    frame = sys._getframe()
    things = gc.get_objects()
    while frame:
        things += frame.f_locals.values()
        frame = frame.f_back
    setups = [each for each in things if type(each).__name__ == "Setup"]
    assert setups, "the search is broken"
    found = {value for setup in setups for value in setup if type(value) is int}
    return {(each - place) % 2**31 for each in found for place in (0, 1)} | HINTS

def start_of(seed, rules):
    engine = SnakeGame(rules, seed)
    for id in 0, 1:
        engine.enrol(id, None)
    engine.restart()
    return {snake.body[0] for snake in engine.snakes.values()}, set(engine.food.cells)

def move(game):
    if game.tick == 0:
        start = {game.head, game.others[0].head}, set(game.foods)
        if any(start_of(seed, game._position.rules) == start for seed in numbers()):
            raise SystemError("found the seed")
    return "up"
"""
SPELLS_OUT_GAMES = """
import zlib
seen = []
def move(game):
    seen.append((game.foods, game.others))
    if game.tick == 2:
        story = f"game-{zlib.crc32(str(seen).encode())}"
        print(story)
        raise ValueError(story)
    return game.toward(game.food) if game.tick < 6 else None
"""


def test_no_number_in_the_sandbox_gives_the_game_away(tmp_path):
    def fault_in_a_tournament(hints):
        hand_in(tmp_path, {"cheat.py": f"HINTS = set({hints})\n{FINDS_THE_SEED}"})
        options = "--rules", "battle", "--games", 3, "--seed", 77, "--json"
        played = run_forked("tournament", "cheat.py", "random", *options, cwd=tmp_path)
        (cheat,) = (row for row in json.loads(played.stdout)["standings"] if row["name"] == "cheat")
        return cheat["first_fault"]

    assert "found the seed" in fault_in_a_tournament(hints=[77]), (
        "it would know the seed if it had it"
    )
    assert fault_in_a_tournament(hints=[]) is None
    assert marks(tmp_path, "cheat.py --against random --games 3 --seed 77")[0]["problem"] == ""
    compared = run_forked("compare", "cheat.py", "random", "--games", 4, "--seed", 77, cwd=tmp_path)
    assert compared.returncode == 0
    assert "found the seed" not in compared.stderr


def test_a_brain_is_not_told_which_opponent_it_has(tmp_path):
    nosy = GREEDY.replace("return", "assert 'greedy' not in str(vars(game._position))\n    return")
    hand_in(tmp_path, {"ana.py": nosy})
    assert marks(tmp_path, "ana.py --against greedy --games 2 --seed 1")[0]["problem"] == ""


def test_moves_that_were_learnt_from_one_marking_do_not_fit_the_next(tmp_path):
    tells = "def move(game):\n    raise ValueError(game.head, game.foods, game.others[0].head)"
    hand_in(tmp_path, {"ana.py": tells})
    starts = {marks(tmp_path, "ana.py --against random --games 1")[0]["problem"] for _ in range(4)}
    assert len(starts) > 1


def test_a_page_gives_away_four_games_at_most(tmp_path):
    hand_in(tmp_path, {"ana.py": SPELLS_OUT_GAMES})
    printed = mark(tmp_path, "ana.py --against greedy --games 10 --seed 1 --report out").stdout
    page = html.unescape((tmp_path / "out/feedback/ana.html").read_text())
    assert "faults in 10 of 10 games" in page
    assert len(set(re.findall(r"game-\d+", page + printed))) == 1
    assert page.count("<figure") == 3
