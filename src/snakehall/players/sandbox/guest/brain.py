"""The guest's exports: they run one brain, and can tell where it is."""

import marshal
import random
import sys
import traceback
from binascii import a2b_base64
from types import FrameType
from typing import Any

from ....brains.loading import SHOWN_FRAMES
from ....brains.printing import Printed
from ....match.player import KEPT_OUTPUT
from ...runner import BrainRunner, Setup, encode
from . import BRAIN_FOLDER, Outside

_LINES_BETWEEN_TELLINGS = 5000


class GuestBrain:
    def __init__(self, outside: Outside) -> None:
        self.printed = Printed(KEPT_OUTPUT)
        self._outside = outside
        self._seed_random = random.seed
        self._lines_run = 0
        self._lines_seen: set[tuple[str, int]] = set()

    def load(self, setup: str) -> str:
        random.seed = self._seed_random  # `preparation` puts it aside
        self.runner = BrainRunner(Setup(*marshal.loads(a2b_base64(setup))), self.printed)
        return encode(self.runner.load()).decode()

    def set_viewpoint(self, viewpoint: str) -> None:
        self.runner.set_viewpoint(a2b_base64(viewpoint))

    def move(self, position: str) -> str:
        return encode(self.runner.move(a2b_base64(position))).decode()

    def trace(self) -> None:
        sys.settrace(self._on_event)

    def _on_event(self, frame: FrameType, event: str, _: object) -> Any:
        """Tell of each line when it first runs, since it may never end, and now and then after."""
        if not _is_the_brains(frame.f_code.co_filename):
            return None
        if event == "line":
            self._lines_run += 1
            line = (frame.f_code.co_filename, frame.f_lineno)
            if line not in self._lines_seen or self._lines_run % _LINES_BETWEEN_TELLINGS == 0:
                self._lines_seen.add(line)
                self._tell_place(frame)
        return self._on_event

    def _tell_place(self, frame: FrameType) -> None:
        stack = traceback.extract_stack(frame, limit=4 * SHOWN_FRAMES)
        own_frames = [each for each in stack if _is_the_brains(each.filename)]
        text = "".join(traceback.format_list(own_frames[-SHOWN_FRAMES:]))
        self._outside.tell_place(text, self.printed.take())


def _is_the_brains(path: str) -> bool:
    return path.startswith(f"{BRAIN_FOLDER}/")
