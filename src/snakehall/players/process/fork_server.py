"""Starts a fresh brain process in a millisecond. It is run with `python -m`.

It has imported what a brain needs, and has run no brain. A request is one byte: with a socket,
it forks a host for it and answers with its pid; without, it ends every process that it has caused.
"""

import ctypes
import gc
import os
import signal
import socket
import sys
from contextlib import suppress
from itertools import islice

from ...brains.game import Game, unwrap
from ...brains.house_bots import careful
from . import child
from .channel import MEMORY_BYTES, Channel, Setup, frame_position, frame_view, games_from, way_back
from .system import descendants, kill

_PR_SET_CHILD_SUBREAPER = 36


def serve(requests: socket.socket) -> None:
    if sys.platform == "linux":
        # A brain's children become ours when it ends, even those that have left its session.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    _warm_up()
    gc.freeze()
    brains: list[int] = []
    try:
        while (request := socket.recv_fds(requests, 1, 1))[0]:
            if request[1]:
                brains.append(_fork(requests, request[1][0]))
            else:
                _sweep(brains)
            requests.sendall((brains[-1] if brains else 0).to_bytes(4))
    finally:
        _sweep(brains)


def _warm_up() -> None:
    """Python rewrites code as it gets used to it. Each fork would do that afresh, page by page."""
    game = Game.from_position({"a": [(5, 5), (5, 6)], "b": [(7, 5), (8, 5)]}, [(6, 5)])
    position, name = unwrap(game)
    ours, theirs = socket.socketpair()
    with ours, theirs:
        ours.sendall(frame_view(position.rules, name) + frame_position(position) * 20)
        rehearsal = child.Host(Channel(theirs), Setup("", ()))
        for game in islice(games_from(Channel(theirs)), 20):
            rehearsal.reply_with(careful.move, game)


def _fork(requests: socket.socket, descriptor: int) -> int:
    if pid := os.fork():
        os.close(descriptor)
        return pid
    try:
        requests.close()
        os.setsid()
        child.serve(socket.socket(fileno=descriptor))
    finally:
        os._exit(0)


def _sweep(brains: list[int]) -> None:
    for pid in brains:
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
    kill(brains)
    while brains:
        os.waitpid(brains.pop(), 0)
    with suppress(ChildProcessError):  # there are none, as is usual
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                kill(descendants(os.getpid()))


if __name__ == "__main__":
    serve(way_back(sys.argv[1]))
