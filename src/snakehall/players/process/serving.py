"""The start of a brain's process. It is run with `python -m`, or forked by `fork_server`."""

import marshal
import signal
import socket
import sys
from contextlib import suppress

from ...brains.loading import OutOfTime
from ...brains.printing import Printed
from ...match.player import KEPT_OUTPUT
from ..runner import BrainRunner, Setup
from .attended_child import AttendedChild
from .channel import Channel, connect_to_parent
from .child import Child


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
            AttendedChild(channel, setup, printed).serve()
        else:
            Child(channel, BrainRunner(setup, printed)).serve()


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the command, which then ends us
    serve(connect_to_parent(sys.argv[1]), prepare())
