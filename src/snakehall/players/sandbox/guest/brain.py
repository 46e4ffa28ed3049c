"""The guest's exports: they run one brain, and can tell where it is."""

import marshal
import random
import sys
import traceback
from binascii import a2b_base64
from types import CodeType, FrameType
from typing import Any

from ....brains.loading import SHOWN_FRAMES
from ....brains.printing import Printed
from ....match.player import KEPT_OUTPUT
from ...runner import BrainRunner, Setup, encode
from . import BRAIN_FOLDER, Outside

_CALLS_BETWEEN_FRESH_LOOKS = 20_000
_monitoring: Any = getattr(sys, "monitoring", None)  # the guest's Python has it


class GuestBrain:
    def __init__(self, outside: Outside) -> None:
        self.printed = Printed(KEPT_OUTPUT)
        self._outside = outside
        self._seed_random = random.seed
        self._calls = 0

    def load(self, setup: str) -> str:
        random.seed = self._seed_random  # `preparation` puts it aside
        self.runner = BrainRunner(Setup(*marshal.loads(a2b_base64(setup))), self.printed)
        return encode(self.runner.load()).decode()

    def set_viewpoint(self, viewpoint: str) -> None:
        self.runner.set_viewpoint(a2b_base64(viewpoint))

    def move(self, position: str) -> str:
        return encode(self.runner.move(a2b_base64(position))).decode()

    def trace(self) -> None:
        """Tell of each line when it first runs, since it may never end. After that it runs freely.

        A loop may be endless only the hundredth time, so now and then every line counts as new.
        """
        tool = _monitoring.DEBUGGER_ID
        events = _monitoring.events
        _monitoring.use_tool_id(tool, "snakehall")
        _monitoring.register_callback(tool, events.LINE, self._on_line)
        _monitoring.register_callback(tool, events.PY_START, self._on_call)
        _monitoring.set_events(tool, events.LINE | events.PY_START)

    def _on_line(self, code: CodeType, line: int) -> object:
        if _is_the_brains(code.co_filename):
            self._tell_place(sys._getframe(1))
        return _monitoring.DISABLE

    def _on_call(self, code: CodeType, offset: int) -> object:
        if not _is_the_brains(code.co_filename):
            return _monitoring.DISABLE
        self._calls += 1
        if self._calls % _CALLS_BETWEEN_FRESH_LOOKS == 0:
            _monitoring.restart_events()
        return None

    def _tell_place(self, frame: FrameType) -> None:
        stack = traceback.extract_stack(frame, limit=4 * SHOWN_FRAMES)
        own_frames = [each for each in stack if _is_the_brains(each.filename)]
        text = "".join(traceback.format_list(own_frames[-SHOWN_FRAMES:]))
        self._outside.tell_place(text, self.printed.take())


def _is_the_brains(path: str) -> bool:
    return path.startswith(f"{BRAIN_FOLDER}/")
