"""The process of a brain whose author is watching.

Before a reply, it may send ("stuck", where), or ("debugging",) to ask for the terminal.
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
from .channel import Channel, Setup
from .child import Host

STUCK_S = 2.0


class AttendedHost(Host):
    def __init__(self, channel: Channel, setup: Setup) -> None:
        super().__init__(channel, setup)
        self._known_modules: dict[str, object] = dict(sys.modules)
        self._called_at: float | None = None
        self._sending = threading.Lock()

    def _prepare(self) -> None:
        sys.breakpointhook = self._debug
        threading.Thread(target=self._watch_over, daemon=True).start()

    def reply_with(self, call: Any, *arguments: object) -> Any:
        self._called_at = time.monotonic()
        return super().reply_with(call, *arguments)

    def _reply(self, *values: object, files: list[str]) -> None:
        self._called_at = None
        if sys.modules != self._known_modules:
            new = [m for name, m in sys.modules.items() if m is not self._known_modules.get(name)]
            self._known_modules = dict(sys.modules)
            files += filter(self._is_its_own, (getattr(m, "__file__", None) or "" for m in new))
        with self._sending:
            super()._reply(*values, files=files)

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
        with self._sending:
            self._channel.send("debugging")
        self._channel.receive()  # the terminal is ours now
        sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
        pdb.Pdb().set_trace(sys._getframe(1))

    def _watch_over(self) -> None:
        """Says where a call is stuck, and ends this process if its parent has ended meanwhile."""
        reported, main = None, threading.main_thread().ident or 0
        while not self._is_orphaned():
            time.sleep(STUCK_S / 4)
            if (at := self._called_at) and at != reported and time.monotonic() - at > STUCK_S:
                reported, stack = at, traceback.extract_stack(sys._current_frames()[main])
                own = [frame for frame in stack if self._is_its_own(frame.filename)]
                with self._sending:
                    self._channel.send("stuck", "".join(traceback.format_list(own[-1:])))
        os._exit(1)

    def _is_orphaned(self) -> bool:
        link = self._channel.socket
        try:
            return bool(select.select([link], [], [], 0)[0]) and not link.recv(1, socket.MSG_PEEK)
        except OSError:
            return True
