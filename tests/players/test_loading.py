"""Python as people really write it: for Battlesnake, in a notebook, or with tests at its end."""

import sys

import pytest

from snakehall import Game
from snakehall.brains.loading import BrainError, LoadedBrain

# Up is free, and so is left. In a request, y grows upwards.
GAME = Game.from_position({"ana": [(5, 1), (5, 2)], "bo": [(8, 8), (8, 9)]}, [(5, 0)])
CLIMBS = """
def move(state):
    head, food = state["you"]["head"], state["board"]["food"][0]
    return {"move": "up" if food["y"] > head["y"] else "left", "shout": "hi"}
"""
WHOLE = """
import json
calls = []
def info(): return {"apiversion": "1"}
def start(state): calls.append(("start", state["game"]["id"])); 1 / 0
def end(state): calls.append(("end", state["game"]["id"]))
def move(state):
    json.dumps(state)
    calls.append((state["turn"], len(state["board"]["snakes"][0]["body"])))
    state["you"]["body"].clear()
    print(calls)
    return {"move": "up"}
"""


@pytest.fixture
def load():
    before = set(sys.modules)
    yield lambda source: LoadedBrain("pupil.py", source.encode())
    for name in set(sys.modules) - before:
        if name.startswith(("pupil", "IPython")):
            del sys.modules[name]


@pytest.mark.parametrize(
    "source",
    [
        CLIMBS,
        CLIMBS.replace('state["you"]', 'state.get("you")'),
        f"import copy\n{CLIMBS}".replace('state["you"]', 'copy.deepcopy(state)["you"]'),
        f"{CLIMBS}\nrisky = move\ndef move(state):\n"
        "    try: return risky(state)\n    except: return {'move': 'down'}",
        f"import json\n{CLIMBS}".replace("    head,", "    json.dumps(state)\n    head,"),
        CLIMBS.replace("    head,", "    assert 'you' in state\n    head,"),
        "def start(state): global way; way = 'up'\ndef move(state): return {'move': way}",
        "def move(state): return 'up' if state['you']['health'] == 100 else 'left'",
    ],
)
def test_a_move_that_was_written_for_battlesnake_gets_a_request(load, source):
    brain = load(source)
    assert [brain(GAME, turn) for turn in (0, 1)] == ["up", "up"]


def test_battlesnakes_calls_come_in_order_and_share_nothing(load, capsys):
    brain = load(WHOLE)
    for turn in 0, 1, 0:
        assert brain(GAME, turn) == "up"
    assert capsys.readouterr().out.splitlines()[-1] == str(
        [("start", "game-1"), (0, 2), (1, 2), ("end", "game-1"), ("start", "game-2"), (0, 2)]
    )


def test_a_brain_of_our_own_style_may_have_functions_of_those_names(load):
    source = "def info(): print('hi')\nstart = end = info\ndef move(game): return game.direction"
    assert load(source)(GAME) == "up"


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("from flask import Flask", "play it by its URL"),
        ("def move(game): return game['food']", "Write a dot, as in game.head"),
        ("def move(game): return {'move': game.toward(None)}", "must return a direction"),
        ("def move(state): return state['you']['tail']", "KeyError: 'tail'"),
        ("def move(state): return {'move': 'north'}", 'not "north"'),
    ],
)
def test_a_mistake_between_the_two_styles_is_explained(load, source, words):
    with pytest.raises(BrainError, match=words):
        load(source)(GAME)


@pytest.mark.parametrize("slip", [0, 1])
def test_one_slip_does_not_make_a_brain_a_battlesnake_bot(load, slip):
    brain = load(f"def move(game):\n    if game.tick == {slip}: game.copy()\n    return 'left'")
    game = GAME
    for tick in range(3):
        if tick == slip:
            with pytest.raises(BrainError, match="'Game' object has no attribute 'copy'"):
                brain(game)
        else:
            assert brain(game) == "left"
        game = game.after({"ana": "left", "bo": "left"})


UP = "def move(game): return game.toward(game.food)\n"


@pytest.mark.parametrize(
    "source",
    [
        f"{UP}display('ready')",
        f"get_ipython().run_line_magic('matplotlib', 'inline')\nget_ipython().system('ls')\n{UP}",
        "get_ipython().run_line_magic('time', 'WAYS = [\"up\"]')\ndef move(game): return WAYS[0]",
        "way = get_ipython().run_line_magic('time', '\"up\"')\ndef move(game): return way",
        f"get_ipython().run_cell_magic('capture', '', {UP!r})",
        f"{UP}get_ipython().run_cell_magic('bash', '', 'rm -r *')",
        f"from IPython.display import HTML, clear_output\nclear_output(wait=True)\n{UP}",
        f"from IPython.display import *\nclear_output()\ndisplay(HTML(''))\n{UP}",
        f"{UP}import sys\nsys.exit(0)",
    ],
)
def test_what_jupyter_would_run_is_run_and_the_rest_does_nothing(load, source):
    assert load(source)(GAME) == "up"


def test_a_file_that_ends_before_it_has_a_move_is_told_what_to_do(load):
    with pytest.raises(BrainError, match="under `if __name__"):
        load(f"raise SystemExit\n{UP}")
