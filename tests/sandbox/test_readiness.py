"""Finding the right guest, and refusing to go on without one."""

import shutil
import subprocess
import sys

import pytest

from snakehall.cli.sandbox import prepare_sandbox
from snakehall.mistakes import MistakeError
from snakehall.players.python_brain import PythonBrain
from snakehall.players.sandbox import build, readiness
from snakehall.programs.any_brain import find_brain

ANA = PythonBrain("ana", "ana.py", {})


def test_a_guest_that_is_older_than_its_sources_is_not_found(monkeypatch, tmp_path):
    ignored = shutil.ignore_patterns("tool", "built", "libraries", "web")
    copy = shutil.copytree(build._PACKAGE, tmp_path / "snakehall", ignore=ignored)
    prepare_sandbox([ANA])
    monkeypatch.setattr(build, "_PACKAGE", copy)
    assert readiness.is_ready()
    with (copy / "brains/game.py").open("a") as source:
        source.write("# edited\n")
    assert not readiness.is_ready()


def test_with_no_sandbox_nothing_runs_unless_it_is_trusted(monkeypatch, tmp_path):
    monkeypatch.setattr(build, "BUILT_FOLDER", tmp_path)
    monkeypatch.setattr(readiness, "TOOL_FOLDER", tmp_path / "tool")
    with pytest.raises(MistakeError, match=r"has no sandbox.*Install it again.*--trust"):
        prepare_sandbox([ANA])
    prepare_sandbox([find_brain(__file__), find_brain("greedy")])


def test_it_works_with_few_addresses_as_on_a_shared_computer():
    """That needs machine code of its own, so a small guest stands in for the real one."""
    limited = "import resource; resource.setrlimit(resource.RLIMIT_AS, (4_000_000 << 10,) * 2)"
    script = f"""{limited}
from wasmtime import Instance, Module, Store
from snakehall.players.sandbox.compiled import engine
module = Module(engine(), '(module (memory (export "memory") 1000))')
stores = [Store(engine()) for _ in range(4)]
for store in stores:
    Instance(store, module, []).exports(store)["memory"].grow(store, 7000)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_machine_code_that_others_could_have_written_is_refused(monkeypatch, tmp_path):
    prepare_sandbox([ANA])
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert not readiness.is_ready()
    folder = tmp_path / "snakehall/sandbox"
    assert folder.stat().st_mode & 0o777 == 0o700
    folder.chmod(0o777)
    with pytest.raises(MistakeError, match="Others can write"):
        readiness.is_ready()
