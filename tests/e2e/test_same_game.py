"""One seed gives one game, wherever it is played."""

import json
import re
import shlex
import subprocess
import sys

import pytest

from snakehall import read_replay
from tests.entries.hall import Hall
from tests.processes import run_forked, running_forked, wait_for

# All that it is told goes into its luck, so any difference changes its moves.
BRAIN = """
import random, zlib
def move(game):
    told = f"{game} {game.tick} {game.tick_ms} {game.seconds_left} {game.others} {game.hazards}"
    wander = (zlib.crc32(told.encode()) + random.randrange(4)) % 4 == 0
    way = game.toward(None if wander else game.food)
    print(game.tick, way)
    return way
"""
EDITOR = """
import json, sys
from snakehall.editor.workbench import Workbench
def play():  # in a function, since each run puts every module's names back
    workbench = Workbench(lambda thinking: None)
    reply = json.loads(workbench.call("start", sys.argv[1]))
    while not reply["result"]["over"]:
        reply = json.loads(workbench.call("step", "[]"))
        print(reply["printed"], end="", file=sys.__stdout__)
play()
"""
# It notes all that does not depend on the seed or on names, and writes that down in its third move.
NOTE_TAKER = """
import zlib
def move(game):
    global notes
    if game.tick == 0:
        notes = []
    snakes = [game.me, *game.others]
    notes.append((
        game.tick, game.tick_ms, game.seconds_left, game.width, game.height, game.wraps,
        game.bodies_collide, game.always_grows, game.hazards, game.hazard_damage, game.alive,
        len(snakes), [type(getattr(game, key, 0)).__name__ for key in dir(game) if key[0] != "_"],
        game.tick or [(len(each.body), each.health, each.score, each.crowns) for each in snakes],
    ))
    if game.tick == 2:
        print("NOTES", zlib.crc32(repr(notes).encode()))
        if PATH:
            print(zlib.crc32(repr(notes).encode()), file=open(PATH, "a"), flush=True)
    return game.toward(game.food) if game.tick < 3 else game.direction.opposite
"""
SEED = 3  # one with which the tournament gives the first starting place to the first brain


@pytest.fixture(autouse=True)
def brain_file(tmp_path):
    (tmp_path / "you.py").write_text(BRAIN)


def moves_in_solo(folder, rules):
    args = f"--brain you.py --rules {rules} --against random --seed {SEED} --tick-ms 0"
    *moves, outcome = run_forked("solo", *shlex.split(args), cwd=folder).stderr.splitlines()
    assert outcome.startswith("Tick")
    assert len(moves) > 10
    return moves


def moves_in_the_editor(rules, brain=BRAIN):
    options = json.dumps([brain, rules, ["random"], SEED])
    return subprocess.check_output([sys.executable, "-c", EDITOR, options], text=True).splitlines()


@pytest.mark.parametrize("rules", ["battle", "royale"])
def test_solo_the_editor_and_a_tournament_make_the_same_moves(tmp_path, rules):
    moves = moves_in_solo(tmp_path, rules)
    assert moves_in_the_editor(rules) == moves

    # In a tournament, a brain's own luck must not give the seed away, and so is another.
    with_no_luck = BRAIN.replace("random.randrange(4)", "0")
    (tmp_path / "you.py").write_text(with_no_luck)
    moves = moves_in_the_editor(rules, with_no_luck)
    args = f"you.py random --rules {rules} --games 1 --seed {SEED} --json"
    (id,) = json.loads(run_forked("tournament", *shlex.split(args), cwd=tmp_path).stdout)["replays"]
    games = list(read_replay(tmp_path / f"snakehall-data/replays/{id}.jsonl.gz", "you"))
    played = [f"{game.tick - 1} {game.direction}" for game in games[1:]]
    assert len(played) >= len(moves) - 1  # a fatal move is in no position in which it lived
    assert played == moves[: len(played)]
    assert bool(games[-1].hazards) == (rules == "royale")


def test_a_brain_sees_the_same_game_in_every_place_where_it_runs(serve, tmp_path):
    def notes_in(text):
        return set(re.findall(r"NOTES (\d+)", text))

    brain = f"PATH = ''\n{NOTE_TAKER}"
    (tmp_path / "you.py").write_text(brain)
    solo = "solo", "--brain", "you.py", "--rules", "battle", "--against", "random", "--tick-ms", 0
    expected = notes_in(run_forked(*solo, cwd=tmp_path).stderr)
    assert len(expected) == 1
    assert notes_in("\n".join(moves_in_the_editor("battle", brain))) == expected
    for flags in (), ("--trust", "you"):
        marking = "mark", "you.py", "--against", "random", "--games", 2, *flags
        report = tmp_path / f"report{len(flags)}"
        run_forked(*marking, "--report", report, cwd=tmp_path)
        assert notes_in((report / "feedback/you.html").read_text()) == expected

    rules = "snakes_per_game = 2\nthink_ms = 200\nmove_ms = 200\nmax_ticks = 4\nmin_move_ms = 5"
    hall = Hall(serve(f"[rooms.contest]\n{rules}"))
    hall.enter("entry", brain)
    assert notes_in(wait_for(lambda: hall.entry_of("entry")["output"])) == expected
    written = tmp_path / "notes.txt"
    written.touch()
    (tmp_path / "you.py").write_text(f"PATH = {str(written)!r}\n{NOTE_TAKER}")
    with running_forked("bot", "you.py", f"{hall.server.url}/play/contest", cwd=tmp_path):
        wait_for(lambda: len(written.read_text().split()) > 1)
    assert set(written.read_text().split()) == expected


def test_solo_and_the_editor_agree_where_a_game_has_no_end_of_its_own(tmp_path):
    assert moves_in_the_editor("race") == moves_in_solo(tmp_path, "race")


def test_solo_takes_its_rules_from_a_room_of_the_config(tmp_path):
    (tmp_path / "config.toml").write_text('[rooms.tiny]\nrules = "battle"\nboard_width = 5')
    result = run_forked(
        "solo", "--rules", "tiny", "--tick-ms", 0, "--brain", "random", cwd=tmp_path
    )
    assert "\x1b[H#######\n" in result.stdout
    mistyped = run_forked("solo", "--rules", "tinny", cwd=tmp_path)
    assert 'Did you mean "tiny"?' in mistyped.stderr


def test_another_programs_config_does_not_stop_solo_from_playing_a_preset(tmp_path):
    (tmp_path / "config.toml").write_text('title = "my site"')
    result = run_forked("solo", "--rules", "battle", "--tick-ms", 0, cwd=tmp_path)
    assert "Final score" in result.stdout
    assert "The preset battle is used" in result.stderr
