"""Getting the guest's Python ready. This runs once, while the guest is built.

The guest's memory is saved afterwards, and every instance starts from that. It has no standard
library on disk, so only what is imported here exists later.
"""

import gc
import importlib
import io
import itertools
import marshal
import os
import pkgutil
import random
import shutil
import sqlite3
import sys
import time
import warnings
from binascii import b2a_base64
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from ....brains.game import Game, unwrap
from ....brains.loading import NotInSandboxError
from ...packing import pack_position, pack_viewpoint
from ...runner import Setup
from . import Outside
from .brain import GuestBrain
from .files import FUNCTIONS, MemoryFiles

# These do something when they are imported, or are large and of no use to a brain.
_LEFT_OUT = {
    *("antigravity", "this", "__hello__", "__phello__", "__main__"),
    *("ensurepip", "idlelib", "pydoc_data", "turtledemo", "venv", "_pyrepl"),
}
# What cannot work here, by the words for it.
_REFUSED = {
    "threads": ("_thread.start_new_thread", "_thread.start_joinable_thread"),
    "sockets or the network": (
        "socket.socket.__init__",
        "socket.getaddrinfo",
        "socket.gethostbyname",
    ),
    "other processes": (
        *("subprocess.Popen.__init__", "os.system", "os.popen", "os.fork", "os.execv"),
        *("os.kill", "os.killpg", "os.getppid", "os.pipe"),
        "multiprocessing.process.BaseProcess.start",
    ),
    "signals": ("signal.alarm", "signal.setitimer"),
}
_WARM_UP_GAMES = 20
_WARM_UP_MOVES = 5
_WARM_UP_BRAIN = b"""
def move(game):
    game.after({rival.name: rival.direction for rival in game.others})
    return game.toward(game.food if game.is_safe(game.body[-1]) else game.me.head)
"""
_MOST_PLUGS = 500_000

_plugs: list[object] = []


def prepare(brain: GuestBrain, outside: Outside) -> None:
    _import_standard_library()
    brain.printed.install()
    _use_memory_files(MemoryFiles(outside))
    _warm_up(brain)
    _keep_databases_in_memory()
    _use_our_sleep(outside)
    for what, names in _REFUSED.items():
        for name in names:
            _replace(name, _refuser(what))
    sys.stdin = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
    sys.__stdin__ = sys.stdin  # type: ignore[misc]
    sys.__stdout__ = sys.stdout  # type: ignore[misc, assignment]
    sys.__stderr__ = sys.stderr  # type: ignore[misc, assignment]
    sys.breakpointhook = lambda *_, **__: None
    sys.path.clear()
    sys.path_importer_cache.clear()
    os.environ.clear()
    # componentize-py calls this first in every instance, which takes 10 ms. We seed it anyway.
    random.seed = lambda *_, **__: None
    gc.collect()
    _fill_holes_in_memory()
    gc.freeze()  # or each instance's first collection would copy every page


def _import_standard_library() -> None:
    waiting = sorted(sys.stdlib_module_names)
    while waiting:
        name = waiting.pop()
        if _LEFT_OUT.intersection(name.split(".")):
            continue
        # Those that need another system, or a C library, fail.
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            module = importlib.import_module(name)
            inside = pkgutil.iter_modules(getattr(module, "__path__", []), f"{name}.")
            waiting += (each.name for each in inside)


def _warm_up(brain: GuestBrain) -> None:
    """Play some moves. Python rewrites code as it gets used to it, and each instance would pay."""
    game = Game.from_position({"a": [(5, 5), (5, 6)], "b": [(7, 5), (8, 5)]}, [(6, 5)])
    position, name = unwrap(game)
    setup = Setup("/tmp/warm_up.py", seed=0, source=_WARM_UP_BRAIN)
    modules = dict(sys.modules)
    for _ in range(_WARM_UP_GAMES):
        brain.load(b2a_base64(marshal.dumps(tuple(setup))).decode())
        brain.set_viewpoint(b2a_base64(pack_viewpoint(position.rules, name)).decode())
        for _ in range(_WARM_UP_MOVES):
            reply = brain.move(b2a_base64(pack_position(position)).decode())
            assert "fault" not in reply, reply
    for added in sys.modules.keys() - modules.keys():
        del sys.modules[added]


def _fill_holes_in_memory() -> None:
    """Use up the scattered gaps that importing has left in the heap.

    An instance copies each page when it first writes to it, so its own objects should lie together.
    """
    _plugs.extend(itertools.repeat(None, _MOST_PLUGS))
    end_of_heap = id(bytes(16 << 20))  # nothing that large fits in a gap
    for index in range(_MOST_PLUGS):
        _plugs[index] = object()
        if id(_plugs[index]) >= end_of_heap:
            break


def _use_memory_files(files: MemoryFiles) -> None:
    """Put `files` under `os`, and the `open` that is written in Python, which uses `os`, on top."""
    for name in FUNCTIONS:
        _replace(f"os.{name}", getattr(files, name))
    python_io: Any = importlib.import_module("_pyio")
    for name in "BufferedReader", "BufferedWriter", "BufferedRandom", "TextIOWrapper":
        setattr(python_io, name, getattr(io, name))  # only the lowest layer need be slow

    def open_file(*arguments: Any, **options: Any) -> Any:
        try:
            return python_io.open(*arguments, **options)
        except OSError as error:
            raise error.with_traceback(None) from None  # which then ends at the brain's own line

    _replace("io.open", open_file)
    _replace("io.open_code", lambda path: open_file(path, "rb"))
    _replace("io.FileIO", python_io.FileIO)
    # The other way to remove a tree needs folders to have descriptors.
    shutil._rmtree_impl = shutil._rmtree_unsafe  # type: ignore[attr-defined]


def _keep_databases_in_memory() -> None:
    """SQLite opens its files from C, which cannot see ours."""
    connect = sqlite3.connect
    refuse = _refuser("an SQLite file")

    def connect_in_memory(database: Any, *arguments: Any, **options: Any) -> Any:
        return connect(database, *arguments, **options) if database == ":memory:" else refuse()

    _replace("sqlite3.connect", connect_in_memory)
    _replace("dbm._names", ["dbm.dumb"])  # what `shelve` may use


def _use_our_sleep(outside: Outside) -> None:
    def sleep(seconds: float) -> None:
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        outside.sleep(round(min(seconds, 1e9) * 1e9))

    _replace("time.sleep", sleep)
    _replace("time.thread_time", time.process_time)


def _refuser(what: str) -> Callable[..., NoReturn]:
    def refuse(*_: object, **__: object) -> NoReturn:
        raise NotInSandboxError(f"a brain cannot use {what} in the sandbox")

    return refuse


def _replace(dotted_name: str, new: object) -> None:
    """Set an attribute, and also each copy of it that a module has made by importing it."""
    module, *way, name = dotted_name.split(".")
    owner: Any = sys.modules[module]
    for step in way:
        owner = getattr(owner, step)
    old = getattr(owner, name, None)
    setattr(owner, name, new)
    if old is None or way:
        return
    for each in list(sys.modules.values()):
        names = getattr(each, "__dict__", {})
        names.update({key: new for key, value in names.items() if value is old})
