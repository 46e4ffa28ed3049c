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
from ...brains.printing import Printed
from ..limits import MEMORY_BYTES
from ..packing import pack_position, pack_viewpoint
from ..runner import BrainRunner, Setup
from . import serving
from .channel import Channel, Tag, connect_to_parent, frame
from .child import Child
from .system import kill, kill_descendants

_PR_SET_CHILD_SUBREAPER = 36
_WARM_UP_MOVES = 20


def serve(requests: socket.socket) -> None:
    if sys.platform == "linux":
        import resource

        # A brain's children become ours when it ends, even those that have left its session.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    printed = serving.prepare()
    _warm_up(printed)
    gc.freeze()
    brains: list[int] = []
    try:
        while True:
            request, descriptors, _, _ = socket.recv_fds(requests, 1, 1)
            if not request:
                return
            if descriptors:
                brains.append(_fork(requests, descriptors[0], printed))
                requests.sendall(brains[-1].to_bytes(4))
            else:
                _end_all(brains)
                requests.sendall(bytes(4))
    finally:
        _end_all(brains)


def _warm_up(printed: Printed) -> None:
    """Play a few moves. Python rewrites code as it gets used to it, and each fork would pay."""
    game = Game.from_position({"a": [(5, 5), (5, 6)], "b": [(7, 5), (8, 5)]}, [(6, 5)])
    position, name = unwrap(game)
    ours, theirs = socket.socketpair()
    with ours, theirs, suppress(EOFError):
        ours.sendall(frame(Tag.VIEWPOINT, pack_viewpoint(position.rules, name)))
        ours.sendall(frame(Tag.POSITION, pack_position(position)) * _WARM_UP_MOVES)
        ours.shutdown(socket.SHUT_WR)
        runner = BrainRunner(Setup(""), printed)
        runner.brain = lambda game, _: careful.move(game)
        Child(Channel(theirs), runner).play()


def _fork(requests: socket.socket, descriptor: int, printed: Printed) -> int:
    pid = os.fork()
    if pid:
        os.close(descriptor)
        return pid
    try:
        requests.close()
        os.setsid()
        serving.serve(socket.socket(fileno=descriptor), printed)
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
                kill_descendants(os.getpid())


if __name__ == "__main__":
    serve(connect_to_parent(sys.argv[1]))
