"""Building a starter once, into a command that starts quickly."""

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path

from ..match.player import Report
from ..mistakes import MistakeError
from ..players.languages import language_in
from .process import Process

_BUILD_S = 600
_SHOWN_ERRORS = 4000  # characters
_CARGO_REPORT = '{"reason"'  # how each of its lines of JSON begins
_CLASSPATH_GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath"


def build(name: str, folder: Path, output: Path, tell: Report) -> tuple[str, ...]:
    """Return the command that runs a starter, or raise MistakeError.

    Toolchains that keep a cache in the starter's folder use it. The others build into `output`.
    """
    language = language_in(folder)
    assert language
    if language.name not in ("python", "lua"):
        tell(f"Building {name}")
    return _RECIPES[language.name](folder, output)


def _run(folder: Path, *command: str) -> str:
    """Run one step and return what it printed, or raise MistakeError."""
    printed: list[str] = []
    with Process(command, folder, printed.append) as process:
        status = process.wait(_BUILD_S)
    output = "".join(printed)
    if status is None:
        raise MistakeError(f"It was still being built after {_BUILD_S} s.")
    if status != 0:
        errors = "".join(line for line in printed if not line.startswith(_CARGO_REPORT))
        raise MistakeError(f"It could not be built:\n{errors[-_SHOWN_ERRORS:].rstrip()}")
    return output


def _rust(folder: Path, output: Path) -> tuple[str, ...]:
    messages = _run(folder, "cargo", "build", "-q", "--message-format=json-render-diagnostics")
    reports = [json.loads(line) for line in messages.splitlines() if line.startswith(_CARGO_REPORT)]
    executables = [report["executable"] for report in reports if report.get("executable")]
    if len(executables) != 1:
        raise MistakeError(f"It has {len(executables)} programs. Choose one with run:COMMAND.")
    return (executables[0],)


def _go(folder: Path, output: Path) -> tuple[str, ...]:
    program = str(output / "bot.exe")  # Windows needs that ending, and the others do not mind it
    _run(folder, "go", "build", "-buildvcs=false", "-o", program, ".")
    return (program,)


def _java(folder: Path, output: Path) -> tuple[str, ...]:
    libraries = output / "classpath"
    _run(folder, "mvn", "-q", "-B", "compile", _CLASSPATH_GOAL, f"-Dmdep.outputFile={libraries}")
    classpath = f"{folder / 'target' / 'classes'}{os.pathsep}{libraries.read_text('utf-8')}"
    return "java", "-cp", classpath, "Bot"


def _csharp(folder: Path, output: Path) -> tuple[str, ...]:
    _run(folder, "dotnet", "build", "--verbosity", "quiet", "--output", str(output))
    project = min(folder.glob("*.csproj"))
    return "dotnet", str(output / f"{project.stem}.dll")


def _javascript(folder: Path, output: Path) -> tuple[str, ...]:
    if not (folder / "node_modules").exists():
        _run(folder, "npm", "install", "--no-audit", "--no-fund")
    return "node", "bot.js"


_RECIPES: dict[str, Callable[[Path, Path], tuple[str, ...]]] = {
    "rust": _rust,
    "go": _go,
    "java": _java,
    "csharp": _csharp,
    "javascript": _javascript,
    "lua": lambda folder, output: ("lua", "bot.lua"),
    "python": lambda folder, output: (sys.executable, "bot.py"),
}
