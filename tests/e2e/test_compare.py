"""`snakehall compare`."""

import json
import shlex

from snakehall import read_replay
from tests.processes import run_forked

WANDERER = """
import random
def move(game):
    return random.choice(game.safe_moves()[:2] or ["up"]) if game.tick < 6 else "up"
"""


def compare(folder, arguments):
    return run_forked("compare", *shlex.split(arguments), "--seed", "1", cwd=folder)


def test_it_stops_once_it_is_clear_and_keeps_losses_with_what_was_printed(tmp_path):
    (tmp_path / "mine.py").write_text(
        "def move(game):\n    print('at', game.tick, chr(27))\n    return 1 / 0\n"
    )
    result = compare(tmp_path, "mine.py careful")
    sentence, replay, printed, *others, _ = result.stdout.splitlines()
    assert len(others) == 4
    assert "This is likely to take" in result.stderr
    assert sentence.startswith("mine is worse than careful: it won 0, drew 0 and lost 18,")
    assert "ZeroDivisionError" in result.stderr
    _, _, id, _, tick, _, name = shlex.split(replay.partition(": ")[2])
    games = list(read_replay(tmp_path / f"snakehall-data/replays/{id}.jsonl.gz", name))
    assert games[int(tick)].alive
    text = (tmp_path / printed.split()[-1]).read_text()
    for game in games:
        assert f"--- tick {game.tick} ---\n{game}\nat {game.tick} \\u001b\n" in text

    better = json.loads(compare(tmp_path, "careful mine.py --json").stdout)
    assert (better["verdict"], better["wins"], better["replay"]) == ("better", 18, None)


def test_the_printed_options_and_the_replay_repeat_what_was_played(tmp_path):
    (tmp_path / "mine.py").write_text(WANDERER)
    brains = "compare", "mine.py", "careful"
    first = run_forked(*brains, "--move-ms", 20, "--games", 4, cwd=tmp_path).stdout
    _, replay, *_, options = (line.rpartition(": ")[2] for line in first.splitlines())
    assert run_forked(*brains, *shlex.split(options), cwd=tmp_path).stdout == first
    _, _, id, *_ = shlex.split(replay)
    games = read_replay(tmp_path / f"snakehall-data/replays/{id}.jsonl.gz", "mine")
    assert {game.tick_ms for game in games} == {20}


def test_a_brain_is_the_same_as_itself(tmp_path):
    (tmp_path / "mine.py").write_text(WANDERER)
    result = json.loads(compare(tmp_path, "mine.py mine.py --json").stdout)
    assert result["verdict"] == "same"
    assert result["wins"] == result["losses"] > 0


def test_too_few_games_leave_it_undecided(tmp_path):
    result = json.loads(compare(tmp_path, "careful greedy --games 5 --json").stdout)
    assert result["verdict"] == "undecided"
    assert result["wins"] + result["draws"] + result["losses"] == 4


def test_what_cannot_play_is_named(tmp_path):
    (tmp_path / "broken.py").write_text("def move(")
    assert "broken cannot play" in compare(tmp_path, "broken.py greedy").stderr
    assert "add --trust" in compare(tmp_path, "greedy run:./bot").stderr
