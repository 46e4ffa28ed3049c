"""Marking a class: its time and memory, for 30 pupils and for 300."""

import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path

from snakehall.brains import house_bots
from snakehall.editor.files import examples

from .brains import BRAIN, time_and_memory
from .servers import SNAKEHALL, Server

# What a class hands in, in turn: the editor's examples, and brains both better and broken.
_WORK = [
    *examples().values(),
    BRAIN,
    Path(house_bots.greedy.__file__).read_text(),
    Path(house_bots.random.__file__).read_text(),
    Path(house_bots.careful.__file__).read_text(),
    "def move(game):\n    game.toward(game.food)",
    "def move(game):\n    return game.safe_moves()[2]",
]
# With this, no two pupils play the same games.
OWN_OPENING = """

import random as chance
after_the_opening = move
def move(game):
    if game.tick >= 4:
        return after_the_opening(game)
    return chance.Random({number} * 4 + game.tick).choice(game.safe_moves())
"""


def _mark(pupils: int, *flags: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        with zipfile.ZipFile(Path(folder, "class.zip"), "w") as download:
            for number in range(pupils):
                path = f"Pupil {number}_{number}_assignsubmission_file/brain.py"
                work = _WORK[number % len(_WORK)] + OWN_OPENING.format(number=number)
                download.writestr(path, work)
        command = [*SNAKEHALL, "mark", "class.zip", "--report", "marks", "--seed", "1", *flags]
        print(f"{pupils} pupils: {time_and_memory(command, folder)}", flush=True)


async def marking(peers: Sequence[Server]) -> None:
    """30 brains that all differ, with the default opponents and games"""
    _mark(30)


async def pupils(peers: Sequence[Server]) -> None:
    """30 and 300 pupils, with one game against each opponent"""
    _mark(30, "--games", "1")
    _mark(300, "--games", "1")
