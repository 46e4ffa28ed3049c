"""The process that one brain runs in. It is run with `python -m`, or forked by `fork_server`.

It answers its setup with one reply, and each position with another.
"""

import marshal
import signal
import socket
import sys
from contextlib import suppress
from typing import Any

from ...brains.loading import OutOfTime
from ...brains.printing import Printed
from ...match.player import KEPT_OUTPUT
from ..runner import BrainRunner, Setup, encode
from .channel import Channel, Tag, connect_to_parent


class Child:
    def __init__(self, channel: Channel, runner: BrainRunner) -> None:
        self._channel = channel
        self._runner = runner

    def serve(self) -> None:
        self._begin_call()
        self._reply(self._runner.load())
        self.play()

    def play(self) -> None:
        """Answer positions until the parent has gone, which raises EOFError."""
        while True:
            tag, payload = self._channel.receive()
            if tag == Tag.POSITION:
                self._begin_call()
                self._reply(self._runner.move(payload))
            elif tag == Tag.VIEWPOINT:
                self._runner.set_viewpoint(payload)

    def _begin_call(self) -> None:
        """Hear that the brain's own code is about to run."""

    def _reply(self, reply: dict[str, Any]) -> None:
        self._channel.send(Tag.FROM_BRAIN, encode(reply))


def prepare() -> Printed:
    """Get this process ready for a brain. A fork server does so once, for all its children."""
    sys.breakpointhook = lambda *_, **__: None
    if sys.platform != "win32":
        signal.signal(signal.SIGUSR1, _stop_here)
    printed = Printed(KEPT_OUTPUT)
    printed.install()
    return printed


def _stop_here(*_: object) -> None:
    raise OutOfTime("it was stopped here")


def serve(connection: socket.socket, printed: Printed) -> None:
    with suppress(EOFError, OSError):
        channel = Channel(connection)
        _, payload = channel.receive()
        setup = Setup(*marshal.loads(payload))
        if setup.attended:
            from .attended_child import AttendedChild

            AttendedChild(channel, setup, printed).serve()
        else:
            Child(channel, BrainRunner(setup, printed)).serve()


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the command, which then ends us
    serve(connect_to_parent(sys.argv[1]), prepare())
