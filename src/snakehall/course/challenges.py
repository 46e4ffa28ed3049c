"""The challenges, in order. Each is one file in `path`, so adding one touches no code."""

import tomllib
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from ..challenges.task import Task

_FOLDER = Path(__file__).with_name("path")


class Challenge(Struct, frozen=True, forbid_unknown_fields=True):
    """Its words are Markdown. Passes are stored under its id, so that must never change."""

    id: str
    title: str
    goal: str
    python: str  # what she needs to know, with a small example
    hints: list[str]
    solution: str
    task: Task


@cache
def challenges() -> dict[str, Challenge]:
    """Return each challenge by its id, which is its file's name without the number."""
    found = {}
    for path in sorted(_FOLDER.glob("*.toml")):
        id = path.stem.partition("-")[2]
        table = tomllib.loads(path.read_text("utf-8"))
        found[id] = msgspec.convert({"id": id, **table}, Challenge)
    return found
