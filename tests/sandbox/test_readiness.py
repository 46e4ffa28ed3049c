"""Finding the right guest, and refusing to go on without one."""

import shutil

import pytest

from snakehall.cli.sandbox import prepare_sandbox
from snakehall.games.snake.rules import PRESETS
from snakehall.match.match import Match
from snakehall.mistakes import MistakeError
from snakehall.players.python_brain import PythonBrain
from snakehall.players.sandbox import build, compiled, instance
from snakehall.players.sandbox.player import SandboxedBrain
from snakehall.programs.any_brain import find_brain
from tests.submissions import hand_in, moving

ANA = PythonBrain("ana", "ana.py", {})


def test_a_guest_that_is_older_than_its_sources_is_not_found(monkeypatch, tmp_path):
    ignored = shutil.ignore_patterns("tool", "built", "libraries", "web")
    copy = shutil.copytree(build._PACKAGE, tmp_path / "snakehall", ignore=ignored)
    prepare_sandbox([ANA])
    monkeypatch.setattr(build, "_PACKAGE", copy)
    assert compiled.is_ready()
    with (copy / "brains/game.py").open("a") as source:
        source.write("# edited\n")
    assert not compiled.is_ready()


def test_with_no_sandbox_nothing_runs_unless_it_is_trusted(monkeypatch, tmp_path):
    monkeypatch.setattr(build, "BUILT_FOLDER", tmp_path)
    monkeypatch.setattr(compiled, "TOOL_FOLDER", tmp_path / "tool")
    with pytest.raises(MistakeError, match=r"has no sandbox.*Install it again.*--trust"):
        prepare_sandbox([ANA])
    prepare_sandbox([find_brain(__file__), find_brain("greedy")])


def test_machine_code_that_others_could_have_written_is_refused(monkeypatch, tmp_path):
    prepare_sandbox([ANA])
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert not compiled.is_ready()
    folder = tmp_path / "snakehall/sandbox"
    assert folder.stat().st_mode & 0o777 == 0o700
    folder.chmod(0o777)
    with pytest.raises(MistakeError, match="Others can write"):
        compiled.is_ready()


def test_the_backstop_ends_a_call_that_has_fuel_left(tmp_path, monkeypatch):
    hand_in(tmp_path, {"ana.py": moving("while True: pass")})
    brain = find_brain(str(tmp_path / "ana.py")).untrusted()
    prepare_sandbox([brain])
    match = Match(PRESETS["battle"], ["you", "rival"], seed=1)
    with SandboxedBrain(brain, seed=1, move_ms=60_000) as player:
        assert player.start()
        # The count of seconds may be just about to rise, so only 2 is sure to be a whole second.
        monkeypatch.setattr(instance, "_BACKSTOP_S", 2)
        monkeypatch.setattr(instance, "_BACKSTOP_FACTOR", 0)
        match.ask({"you": player})
    assert "a move took over" in "\n".join(player.conduct.faults)
    assert player.conduct.slowest_ms < 60_000
