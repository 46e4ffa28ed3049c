"""A room or a command with no seed gets the same luck in every run, so no test rests on chance."""

from random import Random
from types import SimpleNamespace

from snakehall.course import challenging
from snakehall.pool import crew
from snakehall.rooms.contest import room as contest_room
from snakehall.rooms.snake import room as snake_room
from snakehall.tournament import seeds


def fix_luck(replace=setattr, nth_command=0):
    """Seed this process. Give `monkeypatch.setattr` to have it undone later.

    Each of a test's commands makes up different seeds for its markings and tournaments.
    Otherwise one that had lost its stored seed would seem to have kept it.
    """
    snake_seeds = SimpleNamespace(randbits=Random(1).getrandbits)
    replace(snake_room, "secrets", snake_seeds)
    replace(challenging, "secrets", SimpleNamespace(randbits=Random(1).getrandbits))
    replace(seeds, "secrets", Random(nth_command))
    replace(contest_room, "random", SimpleNamespace(Random=_always_seeded))


def _always_seeded(seed):
    return Random(1 if seed is None else seed)


def let_workers_compete(replace=setattr):
    """Other tests keep the cores busy, and would starve workers that gave way as they should."""
    replace(crew, "NICENESS", dict.fromkeys(crew.NICENESS, 1))
    replace(crew, "spare_cores", lambda: set(crew.usable_cores()))
