"""Every starter, as it is made, can be ranked with no server."""

import json
import shlex

import pytest

from snakehall.players.languages import MAIN_FILES
from snakehall.starters import STARTERS
from tests.processes import run
from tests.toolchains.test_starters import LANGUAGES

pytestmark = pytest.mark.timeout(900)
OPTIONS = shlex.split("--trust --rules royale --games 10 --seed 1 --move-ms 2000 --json")


def test_the_commands_know_every_starters_main_file():
    assert MAIN_FILES.keys() == STARTERS.keys()


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_beats_random_and_its_mistakes_reach_its_author(language, tmp_path):
    run("new", language, "my bot", cwd=tmp_path)
    result = run("tournament", "my bot", "random", *OPTIONS, cwd=tmp_path, timeout=800)
    best, other = json.loads(result.stdout)["standings"]
    assert (best["name"], best["first_fault"]) == ("my bot", None)
    assert best["wins"] > other["wins"]
    assert result.stderr.count("Building") <= 1

    source = tmp_path / "my bot" / MAIN_FILES[language]
    source.write_text(source.read_text() + "\n) nonsense (\n")
    result = run("solo", "--brain", "my bot", cwd=tmp_path, timeout=800)
    assert result.returncode == 1
    assert source.name in result.stderr
