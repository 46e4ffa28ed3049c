"""Building the guest with componentize-py. The package's build hook runs this file too.

A built guest is named after the sources that went into it, so one that is older than they are is
never found. This file needs only the standard library.
"""

import gzip
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

TOOL = "componentize-py==0.25.1"

_HERE = Path(__file__).parent
_PACKAGE = _HERE.parents[1]
BUILT_FOLDER = _HERE / "built"
# A checkout keeps the tool here, to build again after an edit.
TOOL_FOLDER = _HERE / "tool" / TOOL.replace("==", "-")

# All of our own code that a brain can import in the sandbox. The house bots are not in it.
_SOURCES = (
    *("__init__.py", "cached.py", "wording/*.py"),
    *("games/__init__.py", "games/bounds.py", "games/snake/*.py", "brains/*.py"),
    *("match/__init__.py", "match/player.py"),
    *("players/__init__.py", "players/packing.py", "players/runner.py"),
    *("players/sandbox/__init__.py", "players/sandbox/guest/*.py"),
    *("players/sandbox/component/*.py", "players/sandbox/component/*.wit"),
)
_RUN_TOOL = "import sys, componentize_py; sys.exit(componentize_py.script())"


def guest_file() -> Path:
    """Return where the guest for today's sources is, if it has been built."""
    digest = hashlib.sha256(TOOL.encode())
    for path in _source_files():
        digest.update(path.relative_to(_PACKAGE).as_posix().encode())
        digest.update(path.read_bytes())
    return BUILT_FOLDER / f"guest-{digest.hexdigest()[:16]}.wasm.gz"


def build() -> None:
    """Make `guest_file()`, and delete older guests. Raise CalledProcessError if the tool fails."""
    target = guest_file()
    with tempfile.TemporaryDirectory() as work:
        packed = gzip.compress(_run_tool(Path(work)), compresslevel=6, mtime=0)
    BUILT_FOLDER.mkdir(exist_ok=True)
    for older in BUILT_FOLDER.glob("*.wasm.gz"):
        if older != target:
            older.unlink(missing_ok=True)
    unfinished = target.with_suffix(f".{os.getpid()}")
    unfinished.write_bytes(packed)
    unfinished.replace(target)


def _source_files() -> list[Path]:
    return [path for pattern in _SOURCES for path in sorted(_PACKAGE.glob(pattern))]


def _run_tool(work: Path) -> bytes:
    for path in _source_files():
        copy = work / "sources" / path.relative_to(_PACKAGE.parent)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    component = work / "sources/snakehall/players/sandbox/component"
    # The tool takes in the packages of the present virtual environment, so it gets an empty one.
    (work / "empty/lib/site-packages").mkdir(parents=True)
    environment = {**os.environ, "PYTHONPATH": str(TOOL_FOLDER), "VIRTUAL_ENV": str(work / "empty")}
    command = [sys.executable, "-c", _RUN_TOOL, "--quiet", "--wit-path", str(component)]
    command += ["--world", "guest", "componentize", "snakehall_guest", "--output", "guest.wasm"]
    command += ["--python-path", "sources", "--python-path", str(component)]
    subprocess.run(command, cwd=work, env=environment, check=True)
    return (work / "guest.wasm").read_bytes()
