"""The process of a brain whose author is watching.

It also names the brain's files, so that saving one reloads it, says where a call is stuck, and
runs the debugger.
"""

import os
import select
import socket
import sys
import threading
import time
import traceback
from typing import Any

from ...brains.loading import PACKAGE_FOLDER
from ...brains.printing import Printed
from ..runner import BrainRunner, Setup, encode
from .channel import Channel, Tag
from .child import Child

STUCK_S = 2.0


class AttendedChild(Child):
    def __init__(self, channel: Channel, setup: Setup, printed: Printed) -> None:
        self._printed = printed if setup.captured else None
        super().__init__(channel, BrainRunner(setup, self._printed))
        if not setup.captured:
            _use_real_streams()
        self._folder = os.path.dirname(setup.path)
        self._known_modules: dict[str, object] = dict(sys.modules)
        self._called_at: float | None = None
        self._has_terminal = False  # whether the debugger has been given it
        self._sending = threading.Lock()

    def serve(self) -> None:
        sys.breakpointhook = self._debug
        threading.Thread(target=self._watch_over, daemon=True).start()
        super().serve()

    def _begin_call(self) -> None:
        if self._printed and self._has_terminal:
            self._has_terminal = False
            self._printed.install()
        self._called_at = time.monotonic()

    def _reply(self, reply: dict[str, Any]) -> None:
        if self._called_at is not None:  # it is None once the debugger has had the call
            reply["took_ms"] = (time.monotonic() - self._called_at) * 1000
        self._called_at = None
        reply["files"] = [*reply.get("files", ()), *self._find_new_files()]
        self._send(reply)

    def _send(self, message: dict[str, Any]) -> None:
        with self._sending:
            self._channel.send(Tag.FROM_BRAIN, encode(message))

    def _find_new_files(self) -> list[str]:
        """List the brain's own modules that have been imported since the last reply."""
        if sys.modules == self._known_modules:
            return []
        known = self._known_modules
        self._known_modules = dict(sys.modules)
        files = []
        for name, module in self._known_modules.items():
            file = getattr(module, "__file__", None) if module is not known.get(name) else None
            if file and self._is_its_own(file):
                files.append(file)
        return files

    def _is_its_own(self, file: str) -> bool:
        return (
            file.startswith(self._folder)
            and not file.startswith(PACKAGE_FOLDER)
            and "site-packages" not in file
        )

    def _debug(self) -> None:
        if not (sys.stdin and sys.stdin.isatty()):
            return
        import pdb

        self._called_at = None
        self._send({"type": "debugging"})
        self._channel.receive()  # the terminal is ours now
        self._has_terminal = True
        _use_real_streams()
        pdb.Pdb().set_trace(sys._getframe(1))

    def _watch_over(self) -> None:
        """Say where a call is stuck, and end this process if its parent ends meanwhile."""
        reported = None
        while not self._is_orphaned():
            time.sleep(STUCK_S / 4)
            called_at = self._called_at
            if called_at and called_at != reported and time.monotonic() - called_at > STUCK_S:
                reported = called_at
                self._send({"type": "stuck", "where": self._describe_present_line()})
        os._exit(1)

    def _describe_present_line(self) -> str:
        main_thread = threading.main_thread().ident or 0
        stack = traceback.extract_stack(sys._current_frames()[main_thread])
        own_frames = [frame for frame in stack if self._is_its_own(frame.filename)]
        return "".join(traceback.format_list(own_frames[-1:]))

    def _is_orphaned(self) -> bool:
        connection = self._channel.socket
        try:
            readable, _, _ = select.select([connection], [], [], 0)
            return bool(readable) and connection.recv(1, socket.MSG_PEEK) == b""
        except OSError:
            return True


def _use_real_streams() -> None:
    sys.stdout = sys.__stdout__
    sys.stderr = sys.__stderr__
