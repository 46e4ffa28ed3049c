"""Starts a fresh process for a brain in a millisecond. It is run with `python -m`.

It has imported what a brain needs, and has run no brain. A request is one byte. If a socket comes
with it, the server forks a child for that socket and answers with the child's pid. If none does,
it ends every process that it has caused, and answers with 0.
"""

import ctypes
import gc
import os
import signal
import socket
import sys
from contextlib import suppress

from ...brains.game import Game, unwrap
from ...brains.house_bots import careful
from ..limits import MEMORY_BYTES
from ..packing import pack_position, pack_viewpoint
from ..runner import BrainRunner, Setup, encode
from . import child
from .channel import connect_to_parent
from .system import descendants, kill

_PR_SET_CHILD_SUBREAPER = 36
_WARM_UP_MOVES = 20


def serve(requests: socket.socket) -> None:
    if sys.platform == "linux":
        import resource

        # A brain's children become ours when it ends, even those that have left its session.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    _warm_up()
    gc.freeze()
    brains: list[int] = []
    try:
        while True:
            request, descriptors, _, _ = socket.recv_fds(requests, 1, 1)
            if not request:
                return
            if descriptors:
                brains.append(_fork(requests, descriptors[0]))
                requests.sendall(brains[-1].to_bytes(4))
            else:
                _end_all(brains)
                requests.sendall(bytes(4))
    finally:
        _end_all(brains)


def _warm_up() -> None:
    """Play a few moves. Python rewrites code as it gets used to it, and each fork would pay."""
    game = Game.from_position({"a": [(5, 5), (5, 6)], "b": [(7, 5), (8, 5)]}, [(6, 5)])
    position, name = unwrap(game)
    runner = BrainRunner(Setup("", captured=True))
    runner.brain = careful.move
    runner.set_viewpoint(pack_viewpoint(position.rules, name))
    for _ in range(_WARM_UP_MOVES):
        encode(runner.move(pack_position(position)))


def _fork(requests: socket.socket, descriptor: int) -> int:
    pid = os.fork()
    if pid:
        os.close(descriptor)
        return pid
    try:
        requests.close()
        os.setsid()
        child.serve(socket.socket(fileno=descriptor))
    finally:
        os._exit(0)


def _end_all(brains: list[int]) -> None:
    for pid in brains:
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
    kill(brains)
    while brains:
        os.waitpid(brains.pop(), 0)
    with suppress(ChildProcessError):  # it is raised once we have no children left
        while True:
            ended, _ = os.waitpid(-1, os.WNOHANG)
            if not ended:
                kill(descendants(os.getpid()))


if __name__ == "__main__":
    serve(connect_to_parent(sys.argv[1]))
