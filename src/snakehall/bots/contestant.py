"""A brain file in a process of its own, so that it can hang, crash or print and spoil nothing."""

import multiprocessing
import os
import random
import threading
from multiprocessing.connection import Connection
from pathlib import Path

from ..brains.directions import Direction
from ..brains.game import Game
from ..mistakes import MistakeError
from .brains import BrainFile

_START_S = 60  # for Python itself, on a busy machine
LOAD_S = 5
MAX_LATE_MOVES = 5


class Contestant:
    """Goes straight on whenever its brain gives no answer in time."""

    def __init__(self, path: str, seed: int, move_ms: int) -> None:
        self.fault: str | None = None  # the first thing that went wrong
        self._move_ms = move_ms
        self._late_moves = 0
        self._thinking = self._out = self._loaded = False
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, path, seed))
        self._process.start()
        theirs.close()

    def __call__(self, game: Game) -> Direction | None:
        if self._out:
            return None
        try:
            if not self._loaded:
                self._await_loading()
            return self._ask(game)
        except (EOFError, OSError) as error:
            self.fault = self.fault or (
                str(error) if isinstance(error, TimeoutError) else "its process died"
            )
            self.close()
            return None

    def close(self) -> None:
        self._out = True
        self._process.kill()
        self._process.join()
        self._pipe.close()

    def _await_loading(self) -> None:
        for patience_s in _START_S, LOAD_S:
            if not self._pipe.poll(patience_s):
                raise TimeoutError(f"it took over {patience_s} s to load")
            self._receive()
        self._loaded = True

    def _ask(self, game: Game) -> Direction | None:
        if self._thinking and self._pipe.poll(self._move_ms / 1000):
            self._receive()  # an answer to a tick that has passed
        if not self._thinking:
            self._pipe.send(game)
            self._thinking = True
            if self._pipe.poll(self._move_ms / 1000):
                return self._receive()
        self._late_moves += 1
        self.fault = self.fault or f"a move took over {self._move_ms} ms"
        if self._late_moves >= MAX_LATE_MOVES:
            raise TimeoutError
        return None

    def _receive(self) -> Direction | None:
        answer: tuple[Direction | None, str | None] = self._pipe.recv()
        direction, fault = answer
        self._thinking, self.fault = False, self.fault or fault
        return direction


def die_with_parent() -> None:
    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _serve(pipe: Connection, path: str, seed: int) -> None:
    die_with_parent()
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
    random.seed(seed)
    reports: list[str] = []
    pipe.send((None, None))
    try:
        brain = BrainFile(Path(path), reports.append)
    except MistakeError as error:
        return pipe.send((None, str(error)))
    pipe.send((None, None))
    while True:
        direction = brain(pipe.recv())
        pipe.send((direction, reports.pop() if reports else None))
