import json
import shlex

from snakehall.replays.files import play_back
from tests.processes import run, run_forked

BRAINS = {
    "noisy": (
        "import random\ndef move(game):\n    print('{')\n    return game.toward(game.food if "
        "random.random() < 0.9 else None)"
    ),
    "hangs": "def move(game):\n    while True: pass",
    "raises": "def move(game):\n    return 1 / 0",
    "exits": "import os\ndef move(game):\n    os._exit(3)",
    "typo": "def move(game)",
}


def tournament(folder, *args, run=run_forked):
    for name, source in BRAINS.items():
        (folder / f"{name}.py").write_text(source)
    result = run("tournament", *args, "--json", cwd=folder)
    assert result.returncode == 0 and ("typo.py" in args) == bool(result.stderr)
    return json.loads(result.stdout)


def test_a_seed_repeats_a_tournament_and_every_game_is_recorded(tmp_path):
    args = shlex.split("random noisy.py careful --games 4 --ticks 100 --move-ms 10000 --seed")
    first = tournament(tmp_path, *args, 1)
    # A new Python has another hash seed, which two forks would share.
    assert first == tournament(tmp_path, *args, 1, run=run)
    assert first["standings"][-1]["name"] == "random" and first["standings"][0]["uncertainty"] > 0
    for id in first["replays"]:
        with (tmp_path / f"snakehall-data/replays/{id}.jsonl.gz").open("rb") as file:
            assert list(play_back(file))[-1].status.round.phase == "over"


def test_bad_brains_spoil_nothing(tmp_path):
    args = shlex.split("greedy hangs.py raises.py exits.py typo.py --games 1 --ticks 300 --seed 1")
    standings = tournament(tmp_path, *args, "--move-ms", 20)["standings"]
    faults = {entry["name"]: entry["first_fault"] for entry in standings}
    assert (standings[0]["name"], standings[0]["wins"], faults["greedy"]) == ("greedy", 1, None)
    for name, words in {
        "hangs": "20 ms",
        "raises": "line 2",
        "exits": "Python itself stopped",
        "typo": "SyntaxError",
    }.items():
        assert words in faults[name]
